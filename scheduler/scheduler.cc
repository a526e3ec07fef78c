#include "scheduler/scheduler.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "scheduler/internal/freeze_heap.h"
#include "scheduler/internal/holds.h"
#include "scheduler/internal/line.h"

namespace floe {
namespace {

using Effect = scheduling::Journal::Effect::Kind;
using scheduling::FreezeEntry;
using scheduling::Standing;

// The lowest key that is not that of a settled candidate without a rule.
constexpr FreezeKey kBehindLastWaiters = {.rank = 1};
constexpr size_t kLookAhead = 16;

}  // namespace

Scheduler::Scheduler(FreezeOrder& order, Observer* observer)
    : order_(order),
      observer_(observer),
      heap_(std::make_unique<scheduling::FreezeHeap>(order.stats_)) {
  if (const scheduling::Guidance* guidance = order.guidance()) {
    holds_ = std::make_unique<scheduling::Holds>(*guidance);
  } else if (order.options_.discipline == Discipline::kLine && !order.options_.shuffle_seed) {
    line_ = std::make_unique<scheduling::Line>(order.precedence());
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
  const ListId id = make_list(spec);
  List& list = lists_[id];
  if (spec.upper == 0) complete(id, list, List::State::kClosed);
  reconsider(id, list);
  return list.variable;
}

void Scheduler::reserve_arrivals(uint64_t end) {
  if (line_) line_->reserve(end);
}

VariableId Scheduler::add_reserved_list(const ListSpec& spec, uint32_t members) {
  const ListId id = make_list(spec);
  List& list = lists_[id];
  list.members = members;
  if (members == spec.upper) {
    complete(id, list, List::State::kClosed);
  } else if (line_ && spec.lower == 0 && line_->was_swept(spec.arrival)) {
    freeze(id, Tier::kWatched);
  } else if (line_ && spec.lower == 0) {
    line_->admit(id, list);
  }
  reconsider(id, list);
  return list.variable;
}

// What one site adds after one freeze is likely to be the same in the next attempt.
Write Scheduler::add_member(VariableId list, Site site) {
  const Identity cause =
      has_frozen() ? lists_[journal_.freezes[journal_.freezes.size() - 1].list].identity : 0;
  return add_member(list, site, derive_identity(cause, static_cast<uint64_t>(site)));
}

Write Scheduler::add_member(VariableId list, Site site, Identity member) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.state == List::State::kClosed || state.members == state.upper) return Write::kRefused;

  const bool late = state.state == List::State::kFrozen;
  if (late) {
    ++order_.stats_.late_writes;
    journal_.has_late_write = true;
  }
  if (has_frozen()) {
    journal_.effects.add({id, site, static_cast<uint32_t>(derive_identity(member, 0)),
                          late ? Effect::kLateWrite : Effect::kWrite, state.tier});
  }
  ++journal_.work;

  ++state.members;
  state.demanded = false;
  wake(state.gradual_readers);
  if (late) return Write::kLate;
  if (state.members == state.upper) {
    complete(id, state, List::State::kClosed);
  } else if (state.guided && holds_->turns_on_last_member(id, state)) {
    rekey(id, state);
  } else {
    reconsider(id, state);
  }
  return Write::kTimely;
}

void Scheduler::close(VariableId list) {
  const ListId id = list_id(list);
  if (!is_complete(list)) complete(id, lists_[id], List::State::kClosed);
}

void Scheduler::foresee(VariableId list) {
  const ListId id = list_id(list);
  if (lists_[id].foreseen++ == 0 && holds_) rekey(id, lists_[id]);
}

void Scheduler::end_foreseen(VariableId list) {
  const ListId id = list_id(list);
  assert(lists_[id].foreseen > 0);
  if (holds_) journal_promise_end(id);
  if (--lists_[id].foreseen == 0 && holds_) rekey(id, lists_[id]);
}

void Scheduler::wait_for(WaiterId waiter, VariableId variable, Site site, Seniority seniority) {
  Variable& awaited = variables_[variable];
  enqueue_reader(waiter, awaited, site);
  if (awaited.complete || awaited.list == Variable::kNoList) return;

  const ListId id = list_id(variable);
  List& list = lists_[id];
  if (!list.blocked) list.read = site;
  list.blocked = true;
  note_read(id, list, seniority);
}

void Scheduler::wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority) {
  enqueue_reader(waiter, variables_[list], site);
  if (is_complete(list)) return;
  const ListId id = list_id(list);
  watch(id, lists_[id]);
  note_read(id, lists_[id], seniority);
}

void Scheduler::demand(VariableId list, Site site, Seniority seniority) {
  assert(!is_complete(list));
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (!state.is_needed()) state.read = site;
  state.insisted = true;
  note_read(id, state, seniority);
}

void Scheduler::wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.state == List::State::kClosed) return;
  block(waiter);
  queues_.push(state.gradual_readers, waiter, site);
  if (state.state == List::State::kFrozen) return;

  watch(id, state);
  if (demand == Demand::kYes) {
    if (!state.is_needed()) state.read = site;
    state.demanded = true;
  }
  note_read(id, state, static_cast<Seniority>(waiter));
}

bool Scheduler::freeze_if_next(VariableId list, Site site) {
  const ListId id = list_id(list);
  List wanted = lists_[id];
  if (line_) line_->catch_up(wanted);
  if (!wanted.blocked) wanted.read = site;
  wanted.blocked = true;
  wanted.oldest_reader = std::min(wanted.oldest_reader, static_cast<Seniority>(running_));
  const std::optional<Tier> tier = wanted.due_tier();
  if (!tier || !runnable_.empty()) return false;

  const FreezeEntry entry{key(id, wanted, *tier), id};
  const FreezeEntry* top = heap_->top();
  if (top != nullptr && *top < entry) return false;
  if (!last_.empty() && entry.key >= kBehindLastWaiters) return false;
  lists_[id] = wanted;
  reconsider(id, lists_[id]);
  freeze_candidate(id);
  return true;
}

bool Scheduler::pause() {
  assert(!paused_ && host_ != nullptr);
  const WaiterId waiter = running_;
  paused_ = waiter;
  bool has_turn = drain();
  while (!has_turn && !is_pause_ending_ && break_silence()) has_turn = drain();
  paused_.reset();
  is_pause_ending_ = false;
  running_ = waiter;
  return has_turn;
}

void Scheduler::end_pause() {
  assert(paused_ && paused_ != running_ && waiters_[running_].word == 0);
  is_pause_ending_ = true;
  waiters_[running_].word += Waiter::kQueued;
  runnable_.push_front(running_);
}

std::optional<VariableId> Scheduler::find_wait_cycle() const {
  const FreezeEntry* top = heap_->top();
  return top != nullptr ? std::optional(lists_[top->list].variable) : std::nullopt;
}

RunResult Scheduler::run(Host& host) {
  host_ = &host;
  drain();
  while (break_silence()) drain();
  if (stopped_) return RunResult::kStopped;
  close_unread_lists();
  return blocked_reads_ == 0 ? RunResult::kFinished : RunResult::kStalled;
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
         queues_.memory_bytes() + runnable_.memory_bytes() + last_.size() * sizeof(WaiterId) +
         (line_ ? line_->memory_bytes() : 0) + heap_->memory_bytes() +
         (watched_.capacity() + postponed_.capacity()) * sizeof(ListId) +
         (holds_ ? holds_->memory_bytes() : 0) + journal_.memory_bytes();
}

Scheduler::ListId Scheduler::make_list(const ListSpec& spec) {
  if (lists_.size() == Variable::kNoList) throw std::length_error("too many lists");
  const VariableId variable = variables_.add({.list = lists_.size() & Variable::kNoList});
  const ListId id = lists_.add(List{
      .identity = spec.identity != 0 ? spec.identity : derive_identity(0, unnamed_lists_++),
      .arrival = spec.arrival,
      .oldest_reader = line_ ? scheduling::kNoReader : Seniority{},
      .variable = variable,
      .relation = spec.relation,
      .lower = spec.lower,
      .upper = spec.upper,
      .precedes_another = order_.precedence().precedes_another(spec.relation),
  });
  if (holds_) holds_->adopt(id, lists_[id]);
  return id;
}

void Scheduler::update_line(ListId id, List& list) {
  if (list.state == List::State::kOpen) line_->update(id, list);
}

void Scheduler::update_heap(ListId id, List& list) {
  const std::optional<Tier> tier = list.due_tier();
  const std::optional<FreezeKey> new_key =
      tier ? std::optional(key(id, list, *tier)) : std::nullopt;
  if (!new_key) {
    heap_->remove(id);
  } else if (list.tier) {
    heap_->move(id, *new_key);
  } else {
    heap_->insert(id, *new_key);
  }
  if (tier && journal_.freezes.size() > 0) {
    const Effect effect = list.tier ? Effect::kMovedInHeap : Effect::kEnteredHeap;
    journal_.effects.add({id, {}, 0, effect, list.tier});
  }
  list.tier = tier;
  if (observer_ != nullptr) observer_->on_candidate(list.variable, new_key);
}

FreezeKey Scheduler::key(ListId id, const List& list, Tier tier) const {
  const std::optional<uint64_t>& seed = order_.options_.shuffle_seed;
  FreezeKey key = {
      .tier = tier,
      .rank = order_.precedence().rank(list.relation),
      // By identity, so that every attempt breaks a tie the same way.
      .arrival = seed ? derive_identity(*seed, list.identity) : list.arrival,
  };
  if (line_ && tier == Tier::kWaitCycle) {
    key.arrival = static_cast<uint64_t>(list.oldest_reader);
  } else if (list.standing == Standing::kAside) {
    key.rank += FreezeKey::kMissedTurn;
  }
  if (holds_) holds_->steer(id, list, key);
  return key;
}

void Scheduler::enqueue_reader(WaiterId waiter, Variable& variable, Site site) {
  if (variable.complete) {
    if (waiters_[waiter].waits() == 0) schedule(waiter);
    return;
  }
  block(waiter);
  ++blocked_reads_;
  queues_.push(variable.blocked_readers, waiter, site);
}

void Scheduler::journal_promise_end(ListId id) {
  if (!has_frozen()) return;
  journal_.effects.add({id, {}, 0, Effect::kPromiseEnded, lists_[id].tier});
}

void Scheduler::watch(ListId id, List& list) {
  if (list.watched) return;
  list.watched = true;
  watched_.push_back(id);
  ++open_watched_;
}

void Scheduler::note_read(ListId id, List& list, Seniority seniority) {
  if (seniority < list.oldest_reader) {
    list.oldest_reader = seniority;
    if (list.tier == Tier::kWaitCycle) update_heap(id, list);
  }
  reconsider(id, list);
}

void Scheduler::wake(Queue& readers) {
  queues_.for_each(readers, [&](WaiterId waiter, Site) { unblock(waiter); });
  queues_.clear(readers);
}

void Scheduler::mark_complete(Variable& variable) {
  variable.complete = true;
  queues_.for_each(variable.blocked_readers, [&](WaiterId, Site) { --blocked_reads_; });
  wake(variable.blocked_readers);
}

void Scheduler::complete(ListId id, List& list, List::State state) {
  list.state = state;
  if (list.watched) --open_watched_;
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
    observer_->on_freeze({list.variable, list.relation, tier, list.members, list.first_read(),
                          list.held, list.identity});
  }
  if (line_) take_turn(list);
  freeze(id, tier);
}

// Moves the line up to a candidate that is about to be frozen.
void Scheduler::take_turn(const List& list) {
  if (list.tier != Tier::kSettled || list.standing == Standing::kAside) recall();
  if (list.tier == Tier::kSettled) {
    line_->choose(list);
  } else {
    line_->pass_all();
  }
}

void Scheduler::recall() {
  for (const ListId id : line_->recall(lists_)) {
    if (lists_[id].tier == Tier::kSettled) update_heap(id, lists_[id]);
  }
}

// Runs the line out. If a list is watched, freezes all that stand aside. False if it froze none.
bool Scheduler::sweep() {
  recall();
  line_->pass_all();
  if (open_watched_ == 0) return false;
  const std::vector<ListId> lists = line_->sweep(lists_);
  for (const ListId id : lists) freeze(id, Tier::kWatched);
  return !lists.empty();
}

// Closes the next of those that were taken, one at a time so that the journal knows which of them
// led to a write. Held ones wait until no other list is left. False if none is left.
bool Scheduler::close_watched_list() {
  while (!closing_.empty()) {
    const ListId id = closing_.front();
    closing_.pop_front();
    const List& list = lists_[id];
    if (list.state != List::State::kOpen || (list.blocked && list.members < list.lower)) continue;
    if (list.held && may_postpone_) {
      postponed_.push_back(id);
      continue;
    }
    freeze(id, Tier::kWatched);
    return true;
  }
  return false;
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

// Nothing can run. Does the next thing that may change that, or returns false if there is none.
bool Scheduler::break_silence() {
  if (stopped_) return false;
  if (close_watched_list()) return true;
  if (!last_.empty() && (heap_->top() == nullptr || heap_->top()->key >= kBehindLastWaiters)) {
    schedule(last_.front());
    last_.pop_front();
  } else if (const std::optional<VariableId> list = find_wait_cycle()) {
    freeze_candidate(list_id(*list));
  } else if (line_ && sweep()) {
    return true;
  } else if (open_watched_ == 0 || (watched_.empty() && postponed_.empty())) {
    host_->on_idle();
    return !runnable_.empty();
  } else {
    may_postpone_ = !watched_.empty();
    const std::vector<ListId> taken = std::exchange(may_postpone_ ? watched_ : postponed_, {});
    closing_.assign(taken.begin(), taken.end());
  }
  return true;
}

// Runs waiters until none can run, or returns true at the turn of the one that is paused.
bool Scheduler::drain() {
  const std::optional<uint64_t> seed = order_.options_.shuffle_seed;
  while (!runnable_.empty() && !stopped_ && !is_pause_ending_) {
    if (seed) {
      const size_t pick = derive_identity(*seed, journal_.work) % runnable_.size();
      runnable_.swap_with_first(pick);
    }
    const WaiterId waiter = runnable_.pop();
    if (runnable_.size() > kLookAhead) __builtin_prefetch(&waiters_[runnable_[kLookAhead]]);
    Waiter& state = waiters_[waiter];
    state.word = state.waits();
    if (state.word > 0) continue;  // It was woken during its own run, and then waited again.
    ++order_.stats_.waiter_runs;
    ++journal_.work;
    if (paused_ == waiter) return true;
    running_ = waiter;
    host_->run(waiter);
  }
  return false;
}

}  // namespace floe
