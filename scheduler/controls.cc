#include "scheduler/controls.h"

#include "scheduler/internal/freeze_heap.h"
#include "scheduler/internal/holds.h"
#include "scheduler/internal/line.h"

namespace floe {

using scheduling::List;
using scheduling::ListId;
using scheduling::refuse;

void Controls::wait_for_end(WaiterId waiter, VariableId list, Site site, Seniority seniority) {
  const ListId id = scheduler_.list_id(list);
  scheduler_.enqueue_reader(waiter, scheduler_.variables_[list], site);
  if (scheduler_.is_complete(list)) return;
  scheduler_.follow(id, scheduler_.lists_[id]);
  scheduler_.note_read(id, scheduler_.lists_[id], seniority);
}

void Controls::wait_for_late_member(WaiterId waiter, VariableId list) {
  List& state = scheduler_.lists_[scheduler_.list_id(list)];
  if (state.state == List::State::kOpen) refuse("wait_for_late_member() on an open list");
  scheduler_.waiters_.begin_wait(waiter, Scheduler::Wait::kRead);
  scheduler_.queues_.push(state.gradual_readers, waiter, Site{});
}

void Controls::demand(VariableId list, Site site, Seniority seniority) {
  const ListId id = scheduler_.list_id(list);
  List& state = scheduler_.lists_[id];
  if (state.state != List::State::kOpen) refuse("demand() on a complete list");
  if (!state.is_needed()) state.read = site;
  state.demanded = true;
  scheduler_.note_read(id, state, seniority);
}

size_t Controls::memory_bytes() const {
  const Scheduler& of = scheduler_;
  return of.waiters_.memory_bytes() + of.variables_.memory_bytes() + of.journal_.memory_bytes() +
         of.queues_.memory_bytes() + of.runnable_.memory_bytes() + of.heap_->memory_bytes() +
         (of.followed_.capacity() + of.postponed_.capacity()) * sizeof(ListId) +
         (of.line_ ? of.line_->memory_bytes() : 0) + (of.holds_ ? of.holds_->memory_bytes() : 0);
}

}  // namespace floe
