#pragma once

#include <cstddef>

#include "scheduler/ids.h"
#include "scheduler/scheduler.h"

namespace floe {

// The calls that only a host like floe's compiler needs: one that has waits of its own, feeds its
// gradual readers itself, and must freeze lists in another compiler's order. It is a view that
// costs nothing to make: `Controls(scheduler).block(waiter)`.
class Controls {
 public:
  explicit Controls(Scheduler& scheduler) : scheduler_(scheduler) {}

  // A wait for something that only the host knows of. unblock() ends one, and queues the waiter if
  // that was its last wait. These waits never count as a stall.
  void block(WaiterId waiter) { scheduler_.waiters_.begin_wait(waiter, Scheduler::Wait::kBlock); }
  void unblock(WaiterId waiter) { scheduler_.end_wait(waiter, Scheduler::Wait::kBlock); }

  // As Scheduler::wait_for, for a host that knows the age of its reads.
  void wait_for(WaiterId waiter, VariableId variable, Site site, Seniority seniority) {
    scheduler_.read(waiter, variable, site, seniority);
  }
  // The same for a gradual reader that the host feeds itself. It gives no reason to freeze the
  // list.
  void wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority);
  // For a gradual reader of a complete list: the waiter runs if a member comes late, and to wait in
  // vain is no stall. Late members that are passed on show more conflicts in one attempt.
  void wait_for_late_member(WaiterId waiter, VariableId list);
  // Gives a reason to freeze an open list, as a blocking read does, until end_demands().
  void demand(VariableId list, Site site, Seniority seniority);
  void end_demands(VariableId list) {
    const scheduling::ListId id = scheduler_.list_id(list);
    scheduling::List& state = scheduler_.lists_[id];
    if (!state.demanded) return;
    state.demanded = false;
    scheduler_.reconsider(id, state);
  }

  // The waiters that are queued, from the next to run on, so that a host can fetch their data
  // early.
  [[nodiscard]] size_t queued() const { return scheduler_.runnable_.size(); }
  [[nodiscard]] WaiterId upcoming(size_t place) const {
    if (place >= queued()) scheduling::refuse("upcoming() beyond the end of the queue");
    return scheduler_.runnable_[place];
  }

  // That of its spec, or else the one that the scheduler gave it.
  [[nodiscard]] Identity identity(VariableId list) const {
    return scheduler_.lists_[scheduler_.list_id(list)].identity;
  }
  // Whether an earlier attempt guides this one.
  [[nodiscard]] bool is_restart() const { return scheduler_.holds_ != nullptr; }
  // Until then, nothing that happened depends on the freeze order.
  [[nodiscard]] bool has_frozen() const { return scheduler_.has_frozen(); }
  // Whether a member has reached a frozen list, so that the attempt is void.
  [[nodiscard]] bool has_late_write() const { return scheduler_.journal_.has_late_write; }
  // What this attempt has allocated, roughly. O(1).
  [[nodiscard]] size_t memory_bytes() const;

 private:
  Scheduler& scheduler_;
};

}  // namespace floe
