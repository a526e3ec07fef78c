#include "scheduler/scheduler.h"

#include <new>
#include <stdexcept>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "scheduler/internal/freeze_heap.h"
#include "scheduler/internal/holds.h"
#include "scheduler/internal/line.h"
#include "scheduler/internal/relation_limit.h"

namespace floe {
namespace {

using Effect = scheduling::Journal::Effect::Kind;
using scheduling::FreezeEntry;
using scheduling::FreezeKey;
using scheduling::refuse;
using scheduling::Standing;

constexpr size_t kLookAhead = 16;

}  // namespace

Scheduler::Scheduler(FreezeOrder& order, Observer* observer)
    : order_(order),
      observer_(observer),
      heap_observer_(dynamic_cast<scheduling::HeapObserver*>(observer)),
      shared_journal_(std::make_shared<scheduling::Journal>()),
      journal_(*shared_journal_),
      lists_(journal_.lists),
      heap_(std::make_unique<scheduling::FreezeHeap>(order.stats_)) {
  if (const scheduling::Guidance* guidance = order.guidance()) {
    holds_ = std::make_unique<scheduling::Holds>(*guidance);
    journal_.is_restart = true;
  } else if (order.options_.discipline == Discipline::kLine && !order.options_.shuffle_seed) {
    line_ = std::make_unique<scheduling::Line>(order.precedence());
  }
}

Scheduler::~Scheduler() = default;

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
  if (members > spec.upper) refuse("add_reserved_list() with more members than its upper bound");
  const ListId id = make_list(spec);
  List& list = lists_[id];
  list.members = members;
  if (members != 0 && has_frozen()) journal_.freezes.back().revealed_members = true;
  if (members == spec.upper) {
    complete(id, list, List::State::kClosed);
  } else if (line_ && spec.lower == 0 && line_->was_swept(spec.arrival)) {
    freeze(id, Tier::kGradual);
  } else if (line_ && spec.lower == 0) {
    line_->admit(id, list);
  }
  reconsider(id, list);
  return list.variable;
}

// What one site adds after one freeze is likely to be the same in the next attempt.
Write Scheduler::add_member(VariableId list, Site site) {
  const Identity cause = has_frozen() ? lists_[journal_.freezes.back().list].identity : 0;
  return add_member(list, site, derive_identity(cause, static_cast<uint64_t>(site)));
}

Write Scheduler::add_member(VariableId list, Site site, Identity member) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.state == List::State::kClosed || state.members == state.upper) return refuse_write();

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
  if (lists_[id].foreseen == 0) refuse("end_foreseen() without an open foresee()");
  if (holds_) journal_promise_end(id);
  if (--lists_[id].foreseen == 0 && holds_) rekey(id, lists_[id]);
}

void Scheduler::wait_for_member(WaiterId waiter, VariableId list, Site site) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (is_complete(list)) refuse("wait_for_member() on a complete list: ask is_complete() first");
  waiters_.begin_wait(waiter, Wait::kRead);
  queues_.push(state.gradual_readers, waiter, site);
  follow(id, state);
  note_read(id, state, static_cast<Seniority>(waiter));
}

bool Scheduler::pause() {
  if (!running_) refuse("pause() outside Host::run");
  if (paused_) refuse("pause() during another pause");
  paused_ = running_;
  const absl::Cleanup resume = [this] {
    running_ = std::exchange(paused_, std::nullopt);
    is_pause_ending_ = false;
  };
  bool has_turn = drain();
  while (!has_turn && !is_pause_ending_ && resolve_stall()) has_turn = drain();
  return has_turn;
}

void Scheduler::end_pause() {
  if (!paused_ || !running_) refuse("end_pause() outside a waiter that runs during a pause");
  if (!waiters_.is_idle(*running_)) refuse("end_pause() by a waiter that waits or is queued");
  is_pause_ending_ = true;
  waiters_.mark_queued(*running_);
  runnable_.push_front(*running_);
}

std::optional<VariableId> Scheduler::find_wait_cycle() const {
  const FreezeEntry* top = heap_->top();
  return top != nullptr ? std::optional(lists_[top->list].variable) : std::nullopt;
}

RunResult Scheduler::run(Host& host) {
  if (host_ != nullptr) refuse("run() from inside run()");
  if (journal_.is_judged) refuse("run() of an attempt that is over");
  host_ = &host;
  const absl::Cleanup leave = [this] {
    host_ = nullptr;
    running_.reset();
  };
  result_ = RunResult::kStopped;
  drain();
  if (runnable_.empty()) runnable_ = {};  // Most models never queue as much again.
  while (resolve_stall()) drain();
  if (deferred_exception_ && !journal_.has_late_write) std::rethrow_exception(deferred_exception_);
  if (!stopped_) result_ = finish();
  return result_;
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

Scheduler::ListId Scheduler::make_list(const ListSpec& spec) {
  scheduling::require_dense(spec.relation);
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
  if (spec.identity == 0 && has_frozen()) journal_.is_repeatable = false;
  if (holds_) holds_->adopt(id, lists_[id]);
  return id;
}

Write Scheduler::refuse_write() {
  journal_.has_refused_write = true;
  return Write::kRefused;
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
  if (tier && has_frozen()) {
    const Effect effect = list.tier ? Effect::kMovedInHeap : Effect::kEnteredHeap;
    journal_.effects.add({id, {}, 0, effect, list.tier});
  }
  list.tier = tier;
  if (heap_observer_ != nullptr) heap_observer_->on_candidate(list.variable, new_key);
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

void Scheduler::read(WaiterId waiter, VariableId variable, Site site, Seniority seniority) {
  Variable& awaited = variables_.at(variable);
  enqueue_reader(waiter, awaited, site);
  if (awaited.complete || awaited.list == Variable::kNoList) return;

  const auto id = static_cast<ListId>(awaited.list);
  List& list = lists_[id];
  if (!list.blocked) list.read = site;
  list.blocked = true;
  note_read(id, list, seniority);
}

void Scheduler::enqueue_reader(WaiterId waiter, Variable& variable, Site site) {
  if (variable.complete) {
    if (!waiters_.is_waiting(waiter)) schedule(waiter);
    return;
  }
  waiters_.begin_wait(waiter, Wait::kRead);
  ++blocked_reads_;
  queues_.push(variable.blocked_readers, waiter, site);
}

void Scheduler::journal_promise_end(ListId id) {
  if (!has_frozen()) return;
  journal_.effects.add({id, {}, 0, Effect::kPromiseEnded, lists_[id].tier});
}

void Scheduler::follow(ListId id, List& list) {
  if (list.followed) return;
  list.followed = true;
  followed_.push_back(id);
  ++open_followed_;
}

void Scheduler::note_read(ListId id, List& list, Seniority seniority) {
  if (holds_ && !list.was_read) journal_.first_reads.add({id, journal_.freezes.size()});
  list.was_read = true;
  if (seniority < list.oldest_reader) {
    list.oldest_reader = seniority;
    if (list.tier == Tier::kWaitCycle) update_heap(id, list);
  }
  reconsider(id, list);
}

void Scheduler::wake(Queue& readers) {
  queues_.for_each(readers, [&](WaiterId waiter, Site) { end_wait(waiter, Wait::kRead); });
  queues_.clear(readers);
}

void Scheduler::mark_complete(Variable& variable) {
  variable.complete = true;
  queues_.for_each(variable.blocked_readers, [&](WaiterId, Site) { --blocked_reads_; });
  wake(variable.blocked_readers);
}

void Scheduler::complete(ListId id, List& list, List::State state) {
  list.state = state;
  if (holds_ && list.was_read && state == List::State::kClosed) {
    journal_.closes.add({id, journal_.freezes.size()});
  }
  if (list.followed) --open_followed_;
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

// Every freeze comes through here.
void Scheduler::freeze(ListId id, Tier tier) {
  List& list = lists_[id];
  ++order_.stats_.freezes;
  if (tier == Tier::kWaitCycle) ++order_.stats_.wait_cycles;
  if (observer_ != nullptr) {
    observer_->on_freeze(
        {list.variable, list.relation, tier, list.members, list.first_read(), list.identity});
  }
  journal_.freezes.add({id, list.members, list.first_read(), tier, /*revealed_members=*/false,
                        journal_.effects.size()});
  complete(id, list, List::State::kFrozen);
}

void Scheduler::freeze_candidate(ListId id) {
  const List& list = lists_[id];
  const Tier tier = *list.tier;
  if (heap_observer_ != nullptr) heap_observer_->on_top(list.variable);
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

// Runs the line out. If a list is followed, freezes all that stand aside. False if it froze none.
bool Scheduler::sweep() {
  recall();
  line_->pass_all();
  if (open_followed_ == 0) return false;
  const std::vector<ListId> lists = line_->sweep(lists_);
  for (const ListId id : lists) freeze(id, Tier::kGradual);
  return !lists.empty();
}

// Freezes the next list of `closing_`. They go one at a time, so that the journal knows which list
// led to a write. A list that is held waits until no other is left. False if no list is left.
bool Scheduler::close_followed_list() {
  while (!closing_.empty()) {
    const ListId id = closing_.front();
    closing_.pop_front();
    const List& list = lists_[id];
    if (list.state != List::State::kOpen || (list.blocked && list.members < list.lower)) continue;
    if (list.held && may_postpone_) {
      postponed_.push_back(id);
      continue;
    }
    freeze(id, Tier::kGradual);
    return true;
  }
  return false;
}

template <typename Call>
void Scheduler::call_host(Call call) {
  if (!order_.options_.defers_exceptions) return call();
  try {
    call();
  } catch (const std::bad_alloc&) {
    throw;  // It may have come from the middle of a call of the scheduler.
  } catch (...) {
    // The unwinding of a cancelled thread has no exception to keep.
    if (!has_frozen() || !std::current_exception()) throw;
    if (!deferred_exception_) deferred_exception_ = std::current_exception();
  }
}

// Nothing can run. Does the next thing that may change that, or returns false if there is none.
bool Scheduler::resolve_stall() {
  if (stopped_) return false;
  if (close_followed_list()) return true;
  const auto has_followed_list = [&] {
    return open_followed_ != 0 && !(followed_.empty() && postponed_.empty());
  };
  if (const std::optional<VariableId> list = find_wait_cycle()) {
    freeze_candidate(list_id(*list));
  } else if (line_ && sweep()) {
    return true;
  } else if (!has_followed_list()) {
    running_.reset();
    call_host([&] { host_->on_idle(); });
    // A read of an open list queues its waiter only at a freeze.
    if (runnable_.empty() && !find_wait_cycle() && !has_followed_list()) return false;
    journal_.is_repeatable = false;
  } else {
    may_postpone_ = !followed_.empty();
    const std::vector<ListId> taken = std::exchange(may_postpone_ ? followed_ : postponed_, {});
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
    if (runnable_.size() > kLookAhead) waiters_.prefetch(runnable_[kLookAhead]);
    if (!waiters_.mark_taken(waiter)) continue;
    ++order_.stats_.waiter_runs;
    ++journal_.work;
    if (paused_ == waiter) return true;
    running_ = waiter;
    call_host([&] { host_->run(waiter); });
  }
  return false;
}

// Closes the lists that nothing reads. No waiter hears of those, so nothing runs afterwards.
RunResult Scheduler::finish() {
  bool has_short_list = false;
  for (uint32_t index = 0; index < lists_.size(); ++index) {
    List& list = lists_[static_cast<ListId>(index)];
    has_short_list |= list.members < list.lower;
    if (list.state != List::State::kOpen || list.blocked) continue;
    list.state = List::State::kClosed;
    variables_[list.variable].complete = true;
  }
  if (journal_.has_late_write) return RunResult::kVoid;
  if (journal_.has_refused_write) return RunResult::kLostValue;
  if (blocked_reads_ != 0) return RunResult::kStalled;
  return has_short_list ? RunResult::kShortList : RunResult::kFinished;
}

}  // namespace floe
