#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/freeze_order.h"
#include "scheduler/ids.h"
#include "scheduler/internal/journal.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/run_queue.h"
#include "scheduler/internal/store.h"
#include "scheduler/internal/wait_queues.h"
#include "scheduler/observer.h"

namespace floe {

namespace scheduling {
class FreezeHeap;
class Holds;
class Line;
}  // namespace scheduling

inline constexpr uint32_t kUnbounded = UINT32_MAX;

struct ListSpec {
  RelationId relation{};
  uint32_t lower = 0;  // With fewer members, it is frozen only to break a wait cycle.
  uint32_t upper = kUnbounded;
  uint64_t arrival = 0;  // Breaks ties between candidates: the lowest first, then the oldest.
  // Learning can only tell lists apart by this. With 0 it gets one from the order of creation,
  // which can differ between attempts for a list that is made after a freeze.
  Identity identity = 0;
};

enum class Write : uint8_t {
  kTimely,
  kLate,     // Added, but the scheduler had frozen the list: this attempt is void.
  kRefused,  // Not added: the list is full, or the host closed it.
};

// Whether a gradual reader needs an answer even if no member comes, as "is it empty?" does.
enum class Demand : bool { kNo, kYes };

// Owns the values and the code. The scheduler only says what to run, and when a list is complete.
class Host {
 public:
  virtual ~Host() = default;
  // May call any method of the scheduler but run(). What it throws passes through Scheduler::run.
  virtual void run(WaiterId waiter) = 0;
  // Nothing can run and no list is left to freeze. The attempt ends, unless this queues a waiter.
  virtual void on_idle() {}
};

enum class RunResult : uint8_t {
  kFinished,
  kStalled,  // Some waiters can never run: see Scheduler::stall().
  kStopped,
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
  // `order` and `observer` must outlive the scheduler.
  explicit Scheduler(FreezeOrder& order, Observer* observer = nullptr);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  // A waiter is idle until it is scheduled or made to wait, and again once it has run.
  WaiterId add_waiter() { return waiters_.add({}); }
  // Queues an idle waiter. Waiters run first in, first out.
  void schedule(WaiterId waiter);
  // The same, but it may first freeze every settled candidate that has no rule. For a waiter that
  // reads many lists and must start over whenever it blocks: see freeze_if_next().
  void schedule_last(WaiterId waiter);
  // A wait for something that only the host knows of. unblock() ends one, and queues the waiter if
  // that was its last. These waits never count as a stall.
  void block(WaiterId waiter) { ++waiters_[waiter].word; }
  void unblock(WaiterId waiter);

  // The waiters that are queued, from the next to run on, so that a host can fetch their data
  // early.
  [[nodiscard]] size_t queued() const { return runnable_.size(); }
  [[nodiscard]] WaiterId upcoming(size_t place) const { return runnable_[place]; }

  // A write-once variable.
  VariableId add_variable() { return variables_.add({}); }
  // Completes a write-once variable. Doing so again changes nothing.
  void set(VariableId variable);

  // A variable that collects members until it is complete.
  VariableId add_list(const ListSpec& spec);
  // For a host that adds a list only once it matters. Lists with an arrival below `end` exist from
  // now on, and in a line those with no lower bound stand at that place.
  void reserve_arrivals(uint64_t end);
  // Adds such a list, which has had no reader and no promise so far.
  VariableId add_reserved_list(const ListSpec& spec, uint32_t members);
  // Counts a new member; the host drops repeats. Reaching the upper bound completes the list.
  // Learning does far better if it knows the member again in the next attempt, by its identity.
  Write add_member(VariableId list, Site site, Identity member);
  Write add_member(VariableId list, Site site);
  // The host knows that no member will come. Changes nothing if the list is complete.
  void close(VariableId list);

  // Says that some statement may still write the list. It need not.
  void promise(VariableId list);
  // Ends one promise. Promises are counted on a complete list too, but have no effect there.
  void keep_promise(VariableId list);
  // A weaker promise, for a write that the host only guesses at. After a restart it puts the list
  // behind the other candidates. It changes neither whether the list is one, nor a first attempt.
  void foresee(VariableId list);
  void end_foreseen(VariableId list);
  [[nodiscard]] uint32_t open_promises(VariableId list) const {
    return lists_[list_id(list)].promises;
  }

  [[nodiscard]] Identity identity(VariableId list) const { return lists_[list_id(list)].identity; }

  // A blocking read: the waiter runs once every variable that it waits for is complete. Call it
  // from the waiter's own run, or while it is idle.
  void wait_for(WaiterId waiter, VariableId variable, Site site) {
    wait_for(waiter, variable, site, static_cast<Seniority>(waiter));
  }
  void wait_for(WaiterId waiter, VariableId variable, Site site, Seniority seniority);
  // The same for a gradual reader that the host feeds itself. It gives no reason to freeze the
  // list.
  void wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority);
  // Gives a reason to freeze an open list, as a blocking read does, until end_demands().
  void demand(VariableId list, Site site, Seniority seniority);
  void end_demands(VariableId list);
  // A gradual read, as the waiter's only wait: it runs at the next member, or when the list
  // completes. It keeps its own place in the list, and calls this again to hear more. On a
  // complete list only a late member wakes it, and to wait there is no stall.
  void wait_for_member(WaiterId waiter, VariableId list, Demand demand, Site site);

  // For a running waiter that would have to start over if it blocked. Freezes the list now if
  // blocking on it would have it frozen before anything else runs, and says whether it did.
  bool freeze_if_next(VariableId list, Site site);

  // For the running waiter, once it has been made to wait: goes on with the attempt, and returns
  // true when its turn to run again has come. False if the pause ends before that. One may pause
  // at a time.
  bool pause();
  // For a waiter that cannot go on during a pause. Once it has returned, so does pause(), with
  // false, and then this waiter is the next to run.
  void end_pause();
  [[nodiscard]] bool is_paused() const { return paused_.has_value(); }

  // Set, frozen or closed.
  [[nodiscard]] bool is_complete(VariableId variable) const {
    return variables_[variable].complete;
  }
  // Whether an earlier attempt guides this one.
  [[nodiscard]] bool is_restart() const { return holds_ != nullptr; }
  // Whether a member has reached a frozen list, so that the attempt cannot be valid.
  [[nodiscard]] bool has_late_write() const { return journal_.has_late_write; }
  // Until then, nothing that happened depends on the freeze order.
  [[nodiscard]] bool has_frozen() const { return journal_.freezes.size() != 0; }
  // The list that would be frozen if nothing could run now. O(1).
  [[nodiscard]] std::optional<VariableId> find_wait_cycle() const;

  // Runs waiters, and freezes a candidate whenever none can run. With no candidate left it closes
  // the other lists, except one below its lower bound on which a waiter is blocked.
  RunResult run(Host& host);
  // From Host::run: run() returns after this waiter, and the attempt is over.
  void stop() { stopped_ = true; }
  // The blocking reads that still wait, by variable. O(variables).
  [[nodiscard]] std::vector<StalledRead> stall() const;

  // What this attempt holds on the heap, roughly. O(1).
  [[nodiscard]] size_t memory_bytes() const;

 private:
  friend class FreezeOrder;
  friend class SchedulerTestPeer;
  using List = scheduling::List;
  using ListId = scheduling::ListId;
  using Queue = scheduling::WaitQueues::Queue;

  // Not bit fields: reading the word just after writing one byte of it stalls the processor.
  struct Waiter {
    static constexpr uint32_t kQueued = 1U << 31;
    uint32_t word = 0;  // The number of its waits, and that flag.

    [[nodiscard]] uint32_t waits() const { return word & ~kQueued; }
  };
  struct Variable {
    static constexpr uint32_t kNoList = (1U << 31) - 1;
    Queue blocked_readers = Queue::kEmpty;
    uint32_t list : 31 = kNoList;
    bool complete : 1 = false;
  };

  [[nodiscard]] ListId list_id(VariableId variable) const {
    assert(variables_[variable].list != Variable::kNoList);
    return static_cast<ListId>(variables_[variable].list);
  }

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
  [[nodiscard]] FreezeKey key(ListId id, const List& list, Tier tier) const;

  ListId make_list(const ListSpec& spec);
  void enqueue_reader(WaiterId waiter, Variable& variable, Site site);
  void journal_promise_end(ListId id);
  void watch(ListId id, List& list);
  void note_read(ListId id, List& list, Seniority seniority);

  void wake(Queue& readers);
  void mark_complete(Variable& variable);
  void complete(ListId id, List& list, List::State state);
  void freeze(ListId id, Tier tier);
  void freeze_candidate(ListId id);
  void take_turn(const List& list);
  void recall();
  bool sweep();
  bool close_watched_list();
  void close_unread_lists();
  bool break_silence();
  bool drain();

  FreezeOrder& order_;
  Observer* observer_;
  Host* host_ = nullptr;

  scheduling::Store<WaiterId, Waiter> waiters_;
  scheduling::Store<VariableId, Variable> variables_;
  scheduling::Lists lists_;
  uint32_t unnamed_lists_ = 0;
  scheduling::WaitQueues queues_;
  scheduling::RunQueue runnable_;
  std::deque<WaiterId> last_;  // From schedule_last().
  uint64_t blocked_reads_ = 0;
  WaiterId running_{};
  std::optional<WaiterId> paused_;
  bool is_pause_ending_ = false;

  std::unique_ptr<scheduling::FreezeHeap> heap_;
  std::vector<ListId> watched_;    // Lists with gradual readers, to close once the heap is empty.
  std::vector<ListId> postponed_;  // Those that were held when their turn came.
  std::deque<ListId> closing_;     // Taken from one of those two.
  bool may_postpone_ = false;
  uint32_t open_watched_ = 0;

  std::unique_ptr<scheduling::Line> line_;    // Null unless the lists stand in one.
  std::unique_ptr<scheduling::Holds> holds_;  // Null in the first attempt.
  scheduling::Journal journal_;
  bool stopped_ = false;
};

inline void Scheduler::schedule(WaiterId waiter) {
  Waiter& state = waiters_[waiter];
  if (state.word >= Waiter::kQueued) return;
  state.word += Waiter::kQueued;
  runnable_.push(waiter);
}

inline void Scheduler::unblock(WaiterId waiter) {
  Waiter& state = waiters_[waiter];
  assert(state.waits() > 0);
  if (--state.word != 0) return;
  state.word = Waiter::kQueued;
  runnable_.push(waiter);
}

inline void Scheduler::end_demands(VariableId list) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (!state.insisted) return;
  state.insisted = false;
  reconsider(id, state);
}

inline void Scheduler::set(VariableId variable) {
  assert(variables_[variable].list == Variable::kNoList);
  mark_complete(variables_[variable]);
}

inline void Scheduler::promise(VariableId list) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  if (state.promises++ == 0) reconsider_promises(id, state);
}

inline void Scheduler::keep_promise(VariableId list) {
  const ListId id = list_id(list);
  List& state = lists_[id];
  assert(state.promises > 0);
  if (holds_) journal_promise_end(id);
  if (--state.promises == 0) reconsider_promises(id, state);
}

}  // namespace floe
