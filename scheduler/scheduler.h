#pragma once

// Runs a program whose statements have no order. docs/scheduler.md is the tutorial.
//
// A call that breaks its contract throws std::logic_error and changes nothing, in every build.

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/freeze_order.h"
#include "scheduler/ids.h"
#include "scheduler/internal/journal.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/refuse.h"
#include "scheduler/internal/run_queue.h"
#include "scheduler/internal/store.h"
#include "scheduler/internal/wait_queues.h"
#include "scheduler/internal/waiters.h"
#include "scheduler/observer.h"
#include "scheduler/run_result.h"

namespace floe {

namespace scheduling {
class FreezeHeap;
struct FreezeKey;
class HeapObserver;
class Holds;
class Line;
}  // namespace scheduling

// Calls `attempt` with a new scheduler until one has no late write, or no attempt is left to try.
// Each call sets the program up from nothing, and calls Scheduler::run. Only the last one counts,
// so hold back all output until then. A scheduler lives until the next one is made, and the last
// one as long as `order`.
[[nodiscard]] RunResult solve(FreezeOrder& order, const std::function<void(Scheduler&)>& attempt,
                              Observer* observer = nullptr);

// Owns the values and the code. The scheduler only says what to run, and when a list is complete.
class Host {
 public:
  virtual ~Host() = default;
  // May call any method of the scheduler but run().
  virtual void run(WaiterId waiter) = 0;
  // Nothing can run and no list is left to freeze. The attempt ends, unless this queues a waiter.
  virtual void on_idle() {}
};

inline constexpr uint32_t kUnbounded = UINT32_MAX;

struct ListSpec {
  RelationId relation{};
  uint32_t lower = 0;  // With fewer members, it is frozen only to break a wait cycle.
  uint32_t upper = kUnbounded;
  uint64_t arrival = 0;  // Breaks ties between candidates: the lowest first, then the oldest.
  // Names the list in every attempt. Lists that have none, or share one, are told apart by the
  // order of their creation, which can differ between attempts for those made after a freeze.
  Identity identity = 0;
};

enum class Write : uint8_t {
  kTimely,
  kLate,     // Added, but the scheduler had frozen the list: this attempt is void.
  kRefused,  // Lost: the variable is set, or the list is full or closed. The attempt has failed.
};

struct StalledRead {
  WaiterId waiter;
  VariableId variable;
  Site site;

  bool operator==(const StalledRead&) const = default;
};

// One attempt at running a program. Each event costs O(1), plus the waiters it wakes, plus
// O(log candidates) if it moves a list in the heap. Not thread-safe.
class Scheduler {
 public:
  // --- The core, which is all that most hosts need.

  // A piece of the host's work. It is idle until it is scheduled or waits, and again once it ran.
  WaiterId add_waiter() { return waiters_.add(); }
  // Queues a waiter that waits for nothing. Waiters run first in, first out.
  void schedule(WaiterId waiter);

  // A variable that is written once.
  VariableId add_variable() { return variables_.add({}); }
  Write set(VariableId variable);

  // A variable that collects members until it is complete.
  VariableId add_list(const ListSpec& spec);
  // Counts a new member; the host drops repeats. Reaching the upper bound completes the list.
  // Fewer attempts are needed if `member` names it in every attempt.
  Write add_member(VariableId list, Site site, Identity member);
  Write add_member(VariableId list, Site site);
  // Says that no member will come. Changes nothing if the list is complete.
  void close(VariableId list);

  // Says that some statement may still write the list, so that others freeze first. Promises only
  // save attempts: a program is correct without them.
  void promise(VariableId list);
  // Ends one promise, whether or not the statement wrote.
  void keep_promise(VariableId list);

  // A blocking read: the waiter runs once every variable that it waits for is complete.
  void wait_for(WaiterId waiter, VariableId variable, Site site) {
    read(waiter, variable, site, static_cast<Seniority>(waiter));
  }
  // A gradual read of a list that is not complete: the waiter runs at the next member, or when the
  // list completes. It keeps its own place in the list, and calls this again to hear more.
  void wait_for_member(WaiterId waiter, VariableId list, Site site);
  // Set, frozen or closed.
  [[nodiscard]] bool is_complete(VariableId variable) const {
    return variables_.at(variable).complete;
  }

  // Runs waiters, and freezes a list whenever none can run, until no list has a reader.
  // What the host throws after a freeze may follow from a wrong one. So the attempt goes on, and
  // the first exception is thrown again at its end, unless the attempt is void.
  RunResult run(Host& host);
  // From Host::run: run() returns after this waiter, and the attempt is over.
  void stop() { stopped_ = true; }
  // The blocking reads that still wait, by variable. O(variables).
  [[nodiscard]] std::vector<StalledRead> stall() const;

  // --- For a large compiler: see docs/scheduler-internals.md, and controls.h for the rest.

  // For a host that runs its own loop around FreezeOrder::retry. Both must outlive the scheduler.
  explicit Scheduler(FreezeOrder& order, Observer* observer = nullptr);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  // The list that would be frozen if nothing could run now. O(1).
  [[nodiscard]] std::optional<VariableId> find_wait_cycle() const;

  // A weaker promise, for a write that the host only guesses at. After a restart it puts the list
  // behind the other candidates. It changes neither whether the list is one, nor a first attempt.
  void foresee(VariableId list);
  void end_foreseen(VariableId list);

  // For a host that adds a list only once it matters. Lists with an arrival below `end` exist from
  // now on, and in a line those with no lower bound stand at that place.
  void reserve_arrivals(uint64_t end);
  // Adds such a list, which has had no reader and no promise so far.
  VariableId add_reserved_list(const ListSpec& spec, uint32_t members);

  // For the running waiter, once it has been made to wait: goes on with the attempt, and returns
  // true when its turn to run again has come. False if the pause ends before that. One may pause
  // at a time.
  bool pause();
  // For a waiter that cannot go on during a pause. Once it has returned, so does pause(), with
  // false, and then this waiter is the next to run.
  void end_pause();
  [[nodiscard]] bool is_paused() const { return paused_.has_value(); }

 private:
  friend class Controls;
  friend class FreezeOrder;
  friend class SchedulerTestPeer;
  friend RunResult solve(FreezeOrder& order, const std::function<void(Scheduler&)>& attempt,
                         Observer* observer);
  using List = scheduling::List;
  using ListId = scheduling::ListId;
  using Queue = scheduling::WaitQueues::Queue;
  using Wait = scheduling::Waiters::Wait;

  struct Variable {
    static constexpr uint32_t kNoList = (1U << 31) - 1;
    Queue blocked_readers = Queue::kEmpty;
    uint32_t list : 31 = kNoList;
    bool complete : 1 = false;
  };

  [[nodiscard]] ListId list_id(VariableId variable) const {
    const uint32_t list = variables_.at(variable).list;
    if (list == Variable::kNoList) scheduling::refuse("this call needs a list, not a variable");
    return static_cast<ListId>(list);
  }
  [[nodiscard]] bool has_frozen() const { return journal_.freezes.size() != 0; }

  // Every event on a list ends here, which keeps the heap's invariant.
  void reconsider(ListId id, List& list) {
    if (line_) update_line(id, list);
    if (list.due_tier() != list.tier) update_heap(id, list);
  }
  // For an event that changes the key even within a tier, which only a restart has.
  void rekey(ListId id, List& list) {
    if (list.tier || list.due_tier()) update_heap(id, list);
  }
  void reconsider_promises(ListId id, List& list) {
    holds_ ? rekey(id, list) : reconsider(id, list);
  }
  void update_line(ListId id, List& list);
  void update_heap(ListId id, List& list);
  [[nodiscard]] scheduling::FreezeKey key(ListId id, const List& list, Tier tier) const;

  ListId make_list(const ListSpec& spec);
  Write refuse_write();
  void journal_promise_end(ListId id);

  void read(WaiterId waiter, VariableId variable, Site site, Seniority seniority);
  void enqueue_reader(WaiterId waiter, Variable& variable, Site site);
  void follow(ListId id, List& list);
  void note_read(ListId id, List& list, Seniority seniority);

  void end_wait(WaiterId waiter, Wait kind) {
    if (waiters_.end_wait(waiter, kind)) runnable_.push(waiter);
  }
  void wake(Queue& readers);
  void mark_complete(Variable& variable);
  void complete(ListId id, List& list, List::State state);

  void freeze(ListId id, Tier tier);
  void freeze_candidate(ListId id);
  void take_turn(const List& list);
  void recall();
  bool sweep();
  bool close_followed_list();
  bool resolve_stall();
  bool drain();
  template <typename Call>
  void call_host(Call call);
  RunResult finish();

  FreezeOrder& order_;
  Observer* observer_;
  scheduling::HeapObserver* heap_observer_;
  Host* host_ = nullptr;  // Only during run().

  // The order shares the journal, to answer questions about the last attempt once that is gone.
  const std::shared_ptr<scheduling::Journal> shared_journal_;
  scheduling::Journal& journal_;
  scheduling::Lists& lists_;
  scheduling::Waiters waiters_;
  scheduling::Store<VariableId, Variable> variables_;
  uint32_t unnamed_lists_ = 0;
  scheduling::WaitQueues queues_;
  scheduling::RunQueue runnable_;
  uint64_t blocked_reads_ = 0;
  std::optional<WaiterId> running_;
  std::optional<WaiterId> paused_;
  bool is_pause_ending_ = false;

  std::unique_ptr<scheduling::FreezeHeap> heap_;
  std::vector<ListId> followed_;   // Lists with gradual readers, to close once the heap is empty.
  std::vector<ListId> postponed_;  // Followed lists that were held when their turn came.
  std::deque<ListId> closing_;     // The lists, of either kind, that are being closed.
  bool may_postpone_ = false;
  uint32_t open_followed_ = 0;

  std::unique_ptr<scheduling::Line> line_;    // Null unless the lists stand in one.
  std::unique_ptr<scheduling::Holds> holds_;  // Null in the first attempt.
  std::exception_ptr deferred_exception_;
  bool stopped_ = false;
  RunResult result_ = RunResult::kStopped;  // Until run() returns another.
};

inline void Scheduler::schedule(WaiterId waiter) {
  if (waiters_.is_waiting(waiter)) scheduling::refuse("schedule() of a waiter that still waits");
  if (waiters_.mark_queued(waiter)) runnable_.push(waiter);
}

inline Write Scheduler::set(VariableId variable) {
  Variable& state = variables_.at(variable);
  if (state.list != Variable::kNoList) scheduling::refuse("set() of a list: use close()");
  if (state.complete) return refuse_write();
  mark_complete(state);
  return Write::kTimely;
}

inline void Scheduler::promise(VariableId list) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.promises++ == 0) reconsider_promises(id, state);
}

inline void Scheduler::keep_promise(VariableId list) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.promises == 0) scheduling::refuse("keep_promise() without an open promise()");
  if (holds_) journal_promise_end(id);
  if (--state.promises == 0) reconsider_promises(id, state);
}

}  // namespace floe
