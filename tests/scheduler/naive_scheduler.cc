#include "tests/scheduler/naive_scheduler.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace floe {

NaiveScheduler::NaiveScheduler(const FreezeOrder& order, Observer* observer,
                               const FreezeOrderOptions& options,
                               const scheduling::Guidance* guidance)
    : precedence_(order.precedence()), observer_(observer), guidance_(guidance) {
  if (guidance == nullptr && options.discipline == Discipline::kLine) line_.emplace(precedence_);
}

void NaiveScheduler::schedule(WaiterId waiter) {
  if (std::ranges::count(runnable_, waiter) == 0) runnable_.push_back(waiter);
}

void NaiveScheduler::unblock(WaiterId waiter) {
  waits_.erase(std::ranges::find_if(
      waits_, [&](const Wait& wait) { return wait.waiter == waiter && wait.need == Need::kHost; }));
  if (!is_waiting(waiter)) schedule(waiter);
}

VariableId NaiveScheduler::add_variable() {
  variables_.emplace_back();
  return static_cast<VariableId>(variables_.size() - 1);
}

VariableId NaiveScheduler::add_list(const ListSpec& spec) {
  const VariableId list = add_variable();
  at(list) = {.list = spec, .state = spec.upper == 0 ? State::kClosed : State::kOpen};
  join_if_ready(list);
  return list;
}

void NaiveScheduler::reserve_arrivals(uint64_t end) {
  if (line_) line_->reserve(end);
}

VariableId NaiveScheduler::add_reserved_list(const ListSpec& spec, uint32_t members) {
  const VariableId list = add_variable();
  at(list) = {.list = spec, .members = members};
  if (members == spec.upper) {
    complete(list, State::kClosed);
  } else if (line_ && spec.lower == 0 && !line_->claim(spec.arrival, list, rank(list))) {
    freeze(list, Tier::kGradual);
  }
  join_if_ready(list);
  return list;
}

Write NaiveScheduler::add_member(VariableId list, Site /*site*/, Identity /*member*/) {
  Variable& variable = at(list);
  const uint32_t upper = variable.list.value_or(ListSpec{}).upper;
  if (variable.state == State::kClosed || variable.members == upper) {
    has_lost_value_ = true;
    return Write::kRefused;
  }
  ++variable.members;
  wake(list, /*blocking=*/false);
  is_void_ |= variable.state == State::kFrozen;
  if (variable.state == State::kFrozen) return Write::kLate;
  if (variable.members == upper) complete(list, State::kClosed);
  join_if_ready(list);
  return Write::kTimely;
}

void NaiveScheduler::close(VariableId list) {
  if (!is_complete(list)) complete(list, State::kClosed);
}

void NaiveScheduler::keep_promise(VariableId list) {
  --at(list).promises;
  join_if_ready(list);
}

void NaiveScheduler::wait_for(WaiterId waiter, VariableId variable, Site site,
                              Seniority seniority) {
  add_wait({waiter, variable, Need::kAll, site}, seniority);
}

void NaiveScheduler::wait_for_end(WaiterId waiter, VariableId list, Site site,
                                  Seniority seniority) {
  add_wait({waiter, list, Need::kEnd, site}, seniority);
  follow(list);
}

void NaiveScheduler::demand(VariableId list, Site site, Seniority seniority) {
  if (!is_needed(list)) at(list).first_demand = site;
  at(list).has_demand = true;
  note_read(list, seniority);
}

void NaiveScheduler::wait_for_member(WaiterId waiter, VariableId list, Site site) {
  add_wait({waiter, list, Need::kMember, site}, static_cast<Seniority>(waiter));
  follow(list);
}

std::vector<Candidate> NaiveScheduler::candidates() const {
  std::vector<bool> awaited(variables_.size());
  for (const Wait& wait : waits_) {
    if (wait.need == Need::kAll) {
      awaited[static_cast<size_t>(wait.variable)] = true;
    }
  }
  std::vector<Candidate> found;
  for (size_t index = 0; index < variables_.size(); ++index) {
    const Variable& variable = variables_[index];
    if (!variable.list || variable.state != State::kOpen) continue;
    const ListSpec& list = *variable.list;
    const std::optional<scheduling::Node> node = node_of(list);
    Tier tier = variable.promises > 0 ? Tier::kWaitCycle : Tier::kSettled;
    if (awaited[index] || variable.has_demand || precedence_.precedes_another(list.relation)) {
      if (tier == Tier::kSettled && variable.members < list.lower) continue;
    } else {
      if (!node) continue;
      const bool holds_another = variable.followed && !guidance_->holds.successors(*node).empty();
      const bool is_searched = variable.oldest_read && guidance_->advice[*node].is_searched;
      if (!holds_another && !is_searched) continue;
      tier = Tier::kGradual;
    }
    found.push_back({key(variable, tier), static_cast<VariableId>(index)});
  }
  std::ranges::sort(found);
  return found;
}

std::optional<VariableId> NaiveScheduler::find_wait_cycle() const {
  if (std::optional<NaiveLine> copy = line_) return take_next(*copy);
  const std::vector<Candidate> sorted = candidates();
  return sorted.empty() ? std::nullopt : std::optional(sorted.front().list);
}

RunResult NaiveScheduler::run(Host& host) {
  for (;;) {
    drain(host);
    if (freeze_candidate() || sweep()) continue;
    if (!followed_.empty() || !postponed_.empty()) {
      close_followed_lists(host);
    } else {
      host.on_idle();
      if (runnable_.empty()) break;
    }
  }
  return finish();
}

std::optional<Site> NaiveScheduler::first_wait(VariableId variable, Need need) const {
  for (const Wait& wait : waits_) {
    if (wait.variable == variable && wait.need == need) return wait.site;
  }
  return std::nullopt;
}

bool NaiveScheduler::is_waiting(WaiterId waiter) const {
  return std::ranges::count(waits_, waiter, &Wait::waiter) > 0;
}

bool NaiveScheduler::is_needed(VariableId list) const {
  return at(list).has_demand || first_wait(list, Need::kAll);
}

uint32_t NaiveScheduler::rank(VariableId list) const {
  return precedence_.rank(at(list).list->relation);
}

NaiveLine::StatusOf NaiveScheduler::status_of() const {
  return [this](VariableId list) -> NaiveLine::Status {
    return {.is_wanted = is_needed(list) || precedence_.precedes_another(at(list).list->relation),
            .is_promised = at(list).promises > 0};
  };
}

std::optional<VariableId> NaiveScheduler::oldest_wait_cycle() const {
  std::vector<std::tuple<uint32_t, Seniority, VariableId>> cycles;
  for (size_t index = 0; index < variables_.size(); ++index) {
    const auto list = static_cast<VariableId>(index);
    if (!at(list).list || is_complete(list) || !at(list).oldest_read) continue;
    const auto [is_wanted, is_promised] = status_of()(list);
    if (is_wanted && is_promised) cycles.emplace_back(rank(list), *at(list).oldest_read, list);
  }
  if (cycles.empty()) return std::nullopt;
  return std::get<VariableId>(std::ranges::min(cycles));
}

std::optional<VariableId> NaiveScheduler::take_next(NaiveLine& line) const {
  const std::optional<VariableId> list = line.take_next(status_of());
  return list ? list : oldest_wait_cycle();
}

std::optional<scheduling::Node> NaiveScheduler::node_of(const ListSpec& list) const {
  if (guidance_ == nullptr || !guidance_->nodes.contains(list.identity)) return std::nullopt;
  return guidance_->nodes.at(list.identity);
}

bool NaiveScheduler::is_held(const Variable& list) const {
  const std::optional<scheduling::Node> node = node_of(*list.list);
  if (!node) return false;
  for (const auto& [identity, holder] : guidance_->nodes) {
    const auto is_this_list = [&](const auto& successor) { return successor.node == *node; };
    const auto is_complete_holder = [&, identity = identity](const Variable& other) {
      return other.list && other.list->identity == identity && other.state != State::kOpen;
    };
    if (std::ranges::any_of(guidance_->holds.successors(holder), is_this_list) &&
        std::ranges::none_of(variables_, is_complete_holder)) {
      return true;
    }
  }
  return false;
}

scheduling::FreezeKey NaiveScheduler::key(const Variable& list, Tier tier) const {
  const uint32_t rank = precedence_.rank(list.list->relation);
  if (guidance_ == nullptr) return {false, 0, tier, rank, list.list->arrival};
  uint64_t arrival = list.list->arrival;
  uint64_t blame = 1;
  if (const std::optional<scheduling::Node> node = node_of(*list.list)) {
    const auto& [place, floor, is_pressing, is_searched, tried] = guidance_->advice[*node];
    if (list.members < floor) return {.held = true, .blame = UINT8_MAX, .arrival = place};
    if (is_searched) return {.held = true, .blame = UINT8_MAX - 1, .arrival = place};
    if (is_held(list)) return {.held = true, .arrival = place};
    if (std::ranges::count(tried, list.members) != 0) blame = is_pressing ? 0 : 2;
    arrival = place;
  }
  if (list.promises + list.foreseen > 0) blame += 4;
  if (rank == 0) return {false, static_cast<uint8_t>(blame), tier, rank, arrival};
  return {false, static_cast<uint8_t>(list.promises > 0 ? 7 : 3), tier, rank,
          blame << 60 | arrival};
}

void NaiveScheduler::add_wait(const Wait& wait, Seniority seniority) {
  if (!is_complete(wait.variable)) {
    waits_.push_back(wait);
    note_read(wait.variable, seniority);
  } else if (!is_waiting(wait.waiter)) {
    schedule(wait.waiter);
  }
}

void NaiveScheduler::note_read(VariableId list, Seniority seniority) {
  at(list).oldest_read = std::min(seniority, at(list).oldest_read.value_or(seniority));
}

void NaiveScheduler::follow(VariableId list) {
  if (!is_complete(list) && !std::exchange(at(list).followed, true)) followed_.push_back(list);
}

void NaiveScheduler::join_if_ready(VariableId list) {
  const Variable& variable = at(list);
  if (line_ && !is_complete(list) && variable.promises == 0 &&
      variable.members >= variable.list->lower) {
    line_->join(list, rank(list));
  }
}

bool NaiveScheduler::freeze_candidate() {
  const std::optional<VariableId> list = line_ ? take_next(*line_) : find_wait_cycle();
  if (!list) return false;
  const auto [is_wanted, is_promised] = status_of()(*list);
  const Tier tier = is_promised ? Tier::kWaitCycle : Tier::kSettled;
  freeze(*list, is_wanted ? tier : Tier::kGradual);
  return true;
}

void NaiveScheduler::freeze(VariableId list, Tier tier) {
  if (observer_ != nullptr) {
    std::optional<Site> read = first_wait(list, Need::kAll);
    if (!read && is_needed(list)) read = at(list).first_demand;
    observer_->on_freeze({list, at(list).list->relation, tier, at(list).members, read});
  }
  complete(list, State::kFrozen);
}

void NaiveScheduler::wake(VariableId variable, bool blocking) {
  for (size_t index = 0; index < waits_.size();) {
    const Wait ended = waits_[index];
    if (ended.variable != variable || ended.blocks() != blocking) {
      ++index;
      continue;
    }
    waits_.erase(waits_.begin() + static_cast<ptrdiff_t>(index));
    if (!is_waiting(ended.waiter)) schedule(ended.waiter);
  }
}

void NaiveScheduler::complete(VariableId variable, State state) {
  at(variable).state = state;
  if (line_) line_->leave(variable);
  wake(variable, /*blocking=*/false);
  wake(variable, /*blocking=*/true);
}

bool NaiveScheduler::sweep() {
  const auto is_open_and_followed = [](const Variable& variable) {
    return variable.state == State::kOpen && variable.followed;
  };
  if (!line_ || std::ranges::none_of(variables_, is_open_and_followed)) return false;
  const std::vector<VariableId> lists = line_->sweep();
  for (const VariableId list : lists) freeze(list, Tier::kGradual);
  return !lists.empty();
}

void NaiveScheduler::close_followed_lists(Host& host) {
  const bool may_postpone = !followed_.empty();
  for (const VariableId id : std::exchange(may_postpone ? followed_ : postponed_, {})) {
    const ListSpec list = at(id).list.value_or(ListSpec{});
    if (is_complete(id) || (first_wait(id, Need::kAll) && at(id).members < list.lower)) continue;
    if (may_postpone && is_held(at(id))) {
      postponed_.push_back(id);
    } else {
      freeze(id, Tier::kGradual);
      drain(host);
    }
  }
}

RunResult NaiveScheduler::finish() {
  for (size_t index = 0; index < variables_.size(); ++index) {
    const auto list = static_cast<VariableId>(index);
    if (at(list).list && !is_complete(list) && !first_wait(list, Need::kAll)) {
      at(list).state = State::kClosed;
    }
  }
  if (is_void_) return RunResult::kVoid;
  if (has_lost_value_) return RunResult::kLostValue;
  if (std::ranges::any_of(waits_, &Wait::blocks)) return RunResult::kStalled;
  const auto is_short = [](const Variable& at) { return at.list && at.members < at.list->lower; };
  return std::ranges::any_of(variables_, is_short) ? RunResult::kShortList : RunResult::kFinished;
}

void NaiveScheduler::drain(Host& host) {
  while (!runnable_.empty()) {
    running_ = runnable_.front();
    runnable_.pop_front();
    if (!is_waiting(running_)) host.run(running_);
  }
}

}  // namespace floe
