#include "tests/scheduler/naive_scheduler.h"

#include <algorithm>
#include <utility>

namespace floe {

VariableId NaiveScheduler::add_variable() {
  variables_.emplace_back();
  return static_cast<VariableId>(variables_.size() - 1);
}

VariableId NaiveScheduler::add_list(const ListSpec& spec) {
  const VariableId list = add_variable();
  at(list) = {.list = spec, .state = spec.upper == 0 ? State::kClosed : State::kOpen};
  return list;
}

Write NaiveScheduler::add_member(VariableId list, Site /*site*/) {
  Variable& variable = at(list);
  const uint32_t upper = variable.list.value_or(ListSpec{}).upper;
  if (variable.state == State::kClosed || variable.members == upper) return Write::kRefused;
  ++variable.members;
  wake(list, /*blocking=*/false);
  if (variable.state == State::kFrozen) return Write::kLate;
  if (variable.members == upper) complete(list, State::kClosed);
  return Write::kTimely;
}

void NaiveScheduler::close(VariableId list) {
  if (!is_complete(list)) complete(list, State::kClosed);
}

void NaiveScheduler::wait_for(WaiterId waiter, VariableId variable, Site site) {
  waits_.push_back({waiter, variable, Need::kAll, site});
}

void NaiveScheduler::wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site) {
  if (at(list).state == State::kClosed) return;
  waits_.push_back(
      {waiter, list, demand == Demand::kYes ? Need::kMemberOrEnd : Need::kMember, site});
  if (!is_complete(list) && !std::exchange(at(list).watched, true)) watched_.push_back(list);
}

std::vector<Candidate> NaiveScheduler::candidates() const {
  std::vector<bool> awaited(variables_.size());
  for (const Wait& wait : waits_) {
    if (wait.need != Need::kMember) awaited[static_cast<size_t>(wait.variable)] = true;
  }
  std::vector<Candidate> found;
  for (size_t index = 0; index < variables_.size(); ++index) {
    const Variable& variable = variables_[index];
    if (!variable.list || variable.state != State::kOpen) continue;
    const ListSpec& list = *variable.list;
    const std::optional<scheduling::Node> node = node_of(list);
    const uint64_t arrival = node && guidance_->urgent[*node] ? 0 : list.arrival;
    Tier tier = variable.promises > 0 ? Tier::kWaitCycle : Tier::kSettled;
    if (awaited[index] || precedence_.precedes_another(list.relation)) {
      if (tier == Tier::kSettled && variable.members < list.lower) continue;
    } else {
      if (!variable.watched || !node || !guidance_->writes_at_end[*node]) continue;
      tier = Tier::kWatched;
    }
    found.push_back(
        {{is_held(variable), blame(variable), tier, precedence_.rank(list.relation), arrival},
         static_cast<VariableId>(index)});
  }
  std::ranges::sort(found);
  return found;
}

std::optional<VariableId> NaiveScheduler::find_wait_cycle() const {
  const std::vector<Candidate> sorted = candidates();
  return sorted.empty() ? std::nullopt : std::optional(sorted.front().list);
}

RunResult NaiveScheduler::run(Host& host) {
  for (;;) {
    drain(host);
    if (const std::vector<Candidate> sorted = candidates(); !sorted.empty()) {
      const auto& [key, list] = sorted.front();
      if (observer_ != nullptr) {
        std::optional<Site> read = first_wait(list, Need::kAll);
        if (!read) read = first_wait(list, Need::kMemberOrEnd);
        observer_->on_freeze({list, at(list).list.value_or(ListSpec{}).relation, key.tier,
                              at(list).members, read, key.held});
      }
      complete(list, State::kFrozen);
    } else if (!watched_.empty() || !postponed_.empty()) {
      close_watched_lists(host);
    } else {
      const bool stalled =
          std::ranges::any_of(waits_, [](const Wait& wait) { return wait.need == Need::kAll; });
      return stalled ? RunResult::kStalled : RunResult::kFinished;
    }
  }
}

std::optional<Site> NaiveScheduler::first_wait(VariableId variable, Need need) const {
  for (const Wait& wait : waits_) {
    if (wait.variable == variable && wait.need == need) return wait.site;
  }
  return std::nullopt;
}

std::optional<scheduling::Node> NaiveScheduler::node_of(const ListSpec& list) const {
  if (guidance_ == nullptr || !guidance_->nodes.contains(list.identity)) return std::nullopt;
  return guidance_->nodes.at(list.identity);
}

bool NaiveScheduler::is_below_floor(const Variable& list) const {
  const std::optional<scheduling::Node> node = node_of(*list.list);
  return node && !guidance_->floors.empty() && list.members < guidance_->floors[*node];
}

bool NaiveScheduler::is_held(const Variable& list) const {
  if (is_below_floor(list)) return true;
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

uint8_t NaiveScheduler::blame(const Variable& list) const {
  if (guidance_ == nullptr) return 0;
  if (is_below_floor(list)) return scheduling::kBelowFloor;
  const auto relation = static_cast<size_t>(list.list->relation);
  return relation < guidance_->blame.size() ? guidance_->blame[relation] : 0;
}

void NaiveScheduler::wake(VariableId variable, bool blocking) {
  for (size_t index = 0; index < waits_.size();) {
    const Wait ended = waits_[index];
    if (ended.variable != variable || (ended.need == Need::kAll) != blocking) {
      ++index;
      continue;
    }
    waits_.erase(waits_.begin() + static_cast<ptrdiff_t>(index));
    if (std::ranges::count(waits_, ended.waiter, &Wait::waiter) == 0) schedule(ended.waiter);
  }
}

void NaiveScheduler::complete(VariableId variable, State state) {
  at(variable).state = state;
  wake(variable, /*blocking=*/false);
  wake(variable, /*blocking=*/true);
}

void NaiveScheduler::close_watched_lists(Host& host) {
  const bool may_postpone = !watched_.empty();
  for (const VariableId id : std::exchange(may_postpone ? watched_ : postponed_, {})) {
    const ListSpec list = at(id).list.value_or(ListSpec{});
    if (is_complete(id) || (first_wait(id, Need::kAll) && at(id).members < list.lower)) continue;
    if (may_postpone && is_held(at(id))) {
      postponed_.push_back(id);
    } else {
      complete(id, State::kFrozen);
      drain(host);
    }
  }
}

void NaiveScheduler::drain(Host& host) {
  while (!runnable_.empty()) {
    const WaiterId waiter = runnable_.front();
    runnable_.pop_front();
    host.run(waiter);
  }
}

}  // namespace floe
