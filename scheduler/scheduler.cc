#include "scheduler/scheduler.h"

#include <stdexcept>
#include <utility>

#include "scheduler/internal/freeze_heap.h"
#include "scheduler/internal/holds.h"

namespace floe {
namespace {

using Effect = scheduling::Journal::Effect::Kind;
using scheduling::FreezeEntry;

// The lowest key that is not that of a settled candidate without a rule.
constexpr FreezeKey kBehindLastWaiters = {.rank = 1};

}  // namespace

Scheduler::Scheduler(FreezeOrder& order, Observer* observer)
    : order_(order),
      observer_(observer),
      heap_(std::make_unique<scheduling::FreezeHeap>(order.stats_)) {
  if (const scheduling::Guidance* guidance = order.guidance()) {
    holds_ = std::make_unique<scheduling::Holds>(*guidance);
  }
}

Scheduler::~Scheduler() = default;

// Going last is a guess, so it is made only in a first attempt that may be restarted.
void Scheduler::schedule_last(WaiterId waiter) {
  if (holds_ || order_.options_.max_restarts == 0) {
    schedule(waiter);
  } else {
    last_.push_back(waiter);
  }
}

VariableId Scheduler::add_list(const ListSpec& spec) {
  if (lists_.size() == Variable::kNoList) throw std::length_error("too many lists");
  const VariableId variable = variables_.add({.list = lists_.size() & Variable::kNoList});
  const ListId id = lists_.add({
      .identity = spec.identity,
      .arrival = spec.arrival,
      .variable = variable,
      .relation = spec.relation,
      .lower = spec.lower,
      .upper = spec.upper,
      .precedes_another = order_.precedence().precedes_another(spec.relation),
  });
  List& list = lists_[id];
  if (holds_) holds_->adopt(id, list);
  if (spec.upper == 0) complete(id, list, List::State::kClosed);
  reconsider(id, list);
  return variable;
}

Write Scheduler::add_member(VariableId list, Site site) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.state == List::State::kClosed || state.members == state.upper) return Write::kRefused;

  const bool late = state.state == List::State::kFrozen;
  if (late) {
    ++order_.stats_.late_writes;
    journal_.has_late_write = true;
  }
  // Nothing before the first freeze is journaled, and after that one write a list and a freeze.
  if (state.journaled_after != journal_.freezes.size()) {
    state.journaled_after = journal_.freezes.size();
    journal_.effects.add(
        {id, site, late ? Effect::kLateWrite : Effect::kWrite, state.tier == Tier::kSettled});
  }
  ++journal_.work;

  ++state.members;
  state.demanded = false;
  wake(state.gradual_readers);
  if (late) return Write::kLate;
  if (state.members == state.upper) {
    complete(id, state, List::State::kClosed);
  } else if (state.below_floor && state.members == holds_->floor(id)) {
    state.below_floor = false;
    if (state.tier || state.due_tier()) update_heap(id, state);
  } else {
    reconsider(id, state);
  }
  return Write::kTimely;
}

void Scheduler::close(VariableId list) {
  const ListId id = list_id(list);
  if (!is_complete(list)) complete(id, lists_[id], List::State::kClosed);
}

void Scheduler::wait_for(WaiterId waiter, VariableId variable, Site site) {
  Variable& awaited = variables_[variable];
  if (awaited.complete) {
    if (waiters_[waiter].waits == 0) schedule(waiter);
    return;
  }
  ++waiters_[waiter].waits;
  ++blocked_reads_;
  queues_.push(awaited.blocked_readers, waiter, site);
  if (awaited.list == Variable::kNoList) return;

  const ListId id = list_id(variable);
  List& list = lists_[id];
  if (list.blocked) return;
  list.blocked = true;
  list.read = site;
  reconsider(id, list);
}

void Scheduler::wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.state == List::State::kClosed) return;
  ++waiters_[waiter].waits;
  queues_.push(state.gradual_readers, waiter, site);
  if (state.state == List::State::kFrozen) return;

  if (!state.watched) {
    state.watched = true;
    watched_.push_back(id);
  }
  if (demand == Demand::kYes && !state.first_read()) {
    state.demanded = true;
    state.read = site;
  }
  reconsider(id, state);
}

bool Scheduler::freeze_if_next(VariableId list, Site site) {
  const ListId id = list_id(list);
  List wanted = lists_[id];
  if (!wanted.blocked) wanted.read = site;
  wanted.blocked = true;
  const std::optional<Tier> tier = wanted.due_tier();
  if (!tier || !runnable_.empty()) return false;

  const FreezeEntry entry{key(wanted, *tier), id};
  const FreezeEntry* top = heap_->top();
  if (top != nullptr && *top < entry) return false;
  if (!last_.empty() && entry.key >= kBehindLastWaiters) return false;
  lists_[id] = wanted;
  reconsider(id, lists_[id]);
  freeze_candidate(id);
  return true;
}

std::optional<VariableId> Scheduler::find_wait_cycle() const {
  const FreezeEntry* top = heap_->top();
  return top != nullptr ? std::optional(lists_[top->list].variable) : std::nullopt;
}

RunResult Scheduler::run(Host& host) {
  for (drain(host); !stopped_; drain(host)) {
    const FreezeEntry* top = heap_->top();
    if (!last_.empty() && (top == nullptr || top->key >= kBehindLastWaiters)) {
      schedule(last_.front());
      last_.pop_front();
    } else if (top != nullptr) {
      freeze_candidate(top->list);
    } else if (!watched_.empty() || !postponed_.empty()) {
      close_watched_lists(host);
    } else {
      close_unread_lists();
      return blocked_reads_ == 0 ? RunResult::kFinished : RunResult::kStalled;
    }
  }
  return RunResult::kStopped;
}

std::vector<StalledRead> Scheduler::stall() const {
  std::vector<StalledRead> reads;
  for (uint32_t index = 0; index < variables_.size(); ++index) {
    const auto variable = static_cast<VariableId>(index);
    queues_.for_each(variables_[variable].blocked_readers, [&](WaiterId waiter, Site site) {
      reads.push_back({waiter, variable, site});
    });
  }
  return reads;
}

size_t Scheduler::memory_bytes() const {
  return waiters_.memory_bytes() + variables_.memory_bytes() + lists_.memory_bytes() +
         queues_.memory_bytes() + (runnable_.size() + last_.size()) * sizeof(WaiterId) +
         heap_->memory_bytes() + (watched_.capacity() + postponed_.capacity()) * sizeof(ListId) +
         (holds_ ? holds_->memory_bytes() : 0) + journal_.memory_bytes();
}

void Scheduler::update_heap(ListId id, List& list) {
  const std::optional<Tier> tier = list.due_tier();
  const std::optional<FreezeKey> new_key = tier ? std::optional(key(list, *tier)) : std::nullopt;
  if (!new_key) {
    heap_->remove(id);
  } else if (list.tier) {
    heap_->move(id, *new_key);
  } else {
    heap_->insert(id, *new_key);
  }
  if (tier && journal_.freezes.size() > 0) {
    const Effect effect = list.tier ? Effect::kMovedInHeap : Effect::kEnteredHeap;
    journal_.effects.add({id, {}, effect, list.tier == Tier::kSettled});
  }
  list.tier = tier;
  if (observer_ != nullptr) observer_->on_candidate(list.variable, new_key);
}

FreezeKey Scheduler::key(const List& list, Tier tier) const {
  const std::optional<uint64_t>& seed = order_.options_.shuffle_seed;
  return {
      .held = list.is_held_back(),
      .blame = holds_ ? holds_->blame(list) : uint8_t{0},
      .tier = tier,
      .rank = order_.precedence().rank(list.relation),
      // By identity, so that every attempt breaks a tie the same way.
      .arrival = seed ? derive_identity(*seed, list.identity) : list.arrival,
  };
}

void Scheduler::wake(Queue& readers) {
  queues_.for_each(readers, [&](WaiterId waiter, Site) {
    Waiter& state = waiters_[waiter];
    state.waits -= 1U;
    if (state.waits == 0) schedule(waiter);
  });
  queues_.clear(readers);
}

void Scheduler::mark_complete(Variable& variable) {
  variable.complete = true;
  queues_.for_each(variable.blocked_readers, [&](WaiterId, Site) { --blocked_reads_; });
  wake(variable.blocked_readers);
}

void Scheduler::complete(ListId id, List& list, List::State state) {
  list.state = state;
  reconsider(id, list);
  wake(list.gradual_readers);
  mark_complete(variables_[list.variable]);
  if (!list.guided) return;
  holds_->release(id, [&](ListId let_go) {
    List& other = lists_[let_go];
    other.held = false;
    if (other.tier) update_heap(let_go, other);
  });
}

void Scheduler::freeze(ListId id, Tier tier) {
  List& list = lists_[id];
  journal_.freezes.add({id, list.members, list.first_read(), tier, journal_.effects.size()});
  complete(id, list, List::State::kFrozen);
}

void Scheduler::freeze_candidate(ListId id) {
  const List& list = lists_[id];
  const Tier tier = list.tier.value_or(Tier::kWatched);
  ++order_.stats_.freezes;
  if (tier == Tier::kWaitCycle) ++order_.stats_.wait_cycles;
  if (observer_ != nullptr) {
    observer_->on_freeze(
        {list.variable, list.relation, tier, list.members, list.first_read(), list.is_held_back()});
  }
  freeze(id, tier);
}

// All go before the next candidate does, but the queue is drained after each, so that the journal
// knows which of them led to a write. Held ones wait until no other list is left.
void Scheduler::close_watched_lists(Host& host) {
  const bool may_postpone = !watched_.empty();
  for (const ListId id : std::exchange(may_postpone ? watched_ : postponed_, {})) {
    const List& list = lists_[id];
    if (list.state != List::State::kOpen || (list.blocked && list.members < list.lower)) continue;
    if (list.is_held_back() && may_postpone) {
      postponed_.push_back(id);
      continue;
    }
    freeze(id, Tier::kWatched);
    drain(host);
    if (stopped_) return;
  }
}

// No waiter hears of these, so nothing runs afterwards.
void Scheduler::close_unread_lists() {
  for (uint32_t index = 0; index < lists_.size(); ++index) {
    List& list = lists_[static_cast<ListId>(index)];
    if (list.state != List::State::kOpen || list.blocked) continue;
    list.state = List::State::kClosed;
    variables_[list.variable].complete = true;
  }
}

void Scheduler::drain(Host& host) {
  const std::optional<uint64_t> seed = order_.options_.shuffle_seed;
  while (!runnable_.empty() && !stopped_) {
    if (seed) {
      const size_t pick = derive_identity(*seed, journal_.work) % runnable_.size();
      std::swap(runnable_.front(), runnable_[pick]);
    }
    const WaiterId waiter = runnable_.front();
    runnable_.pop_front();
    Waiter& state = waiters_[waiter];
    state.queued = false;
    if (state.waits > 0) continue;  // It was woken during its own run, and then waited again.
    ++order_.stats_.waiter_runs;
    ++journal_.work;
    host.run(waiter);
  }
}

}  // namespace floe
