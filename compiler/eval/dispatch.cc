// Machine's loop, which hands each step to the part that runs it.

#include <absl/cleanup/cleanup.h>

#include <cassert>

#include "compiler/eval/machine.h"
#include "compiler/eval/monitor_scope.h"
#include "compiler/runtime/prefetch.h"

namespace floe::eval {

void Machine::run() try {
  constraints_.check_defaults();
  if (errors_.logged().size() == 0 && !declined()) {
    is_running_ = true;
    const absl::Cleanup end = [this] { is_running_ = false; };
    start_files();
    scheduler_.run(*this);
  }
  promises_.report_unsound_targets();
} catch (const LimitExceeded& limit) {
  scheduler_.stop();
  errors_.cut_short(limit);
}

void Machine::run(WaiterId waiter) try {
  if (calls_.is_paused_alone()) [[unlikely]] {
    scheduler_.end_pause();
    return;
  }
  prefetch_upcoming(controls_, steps_);
  Step& step = steps_[waiter];
  errors_.enter(step.node->site, step.frame->self);
  meter_.tick();
  if (compile_.monitor == nullptr ? run_step(waiter, step) : run_monitored(waiter, step)) {
    if (step.is_tracked) [[unlikely]] {
      foresight_.forget(waiter);
    }
    steps_.end(waiter);
  }
} catch (const MissingValue& missing) {
  steps_.wait(waiter, missing.pending.as_pending(), steps_[waiter].node->site, 0);
}

// To do nothing ends a pause, after which the scheduler is idle again.
void Machine::on_idle() {
  if (!calls_.is_paused_alone()) {
    stranded_.run();
  }
}

// False if the step waits again.
bool Machine::run_step(WaiterId id, Step& step) {
  using enum Step::Kind;
  switch (step.kind) {
    case kStatement:
      statements_.run_statement(step);
      break;
    case kStore:
      writes_.run_store(step);
      break;
    case kFill:
      writes_.run_fill(step);
      break;
    case kArguments:
      construction_.run_arguments(step);
      break;
    case kImplement:
      construction_.run_implement(step);
      break;
    case kConstruct:
      step.frame->result_of(*step.node) = expressions_.evaluate(*step.node, *step.frame);
      break;
    case kDot:
      paths_.run_dot(step);
      break;
    case kTest:
      paths_.run_test(step);
      break;
    case kAnswer:
      paths_.run_answer(step);
      break;
    case kPromise:
      promises_.run_seek(step);
      break;
    case kForesee:
      return foresight_.run_foresee(id);
    case kRecheck:
      foresight_.run_recheck(step);
      break;
    case kRevisit:
      steps_.note_change(static_cast<WaiterId>(step.index));
      break;
    case kCall:
      return calls_.run(id);
    case kLookup:
      return lookups_.run(id);
    case kOperand:
      choices_.run_operand(step);
      break;
    case kJunction:
      choices_.run_junction(step);
      break;
    case kCondition:
      choices_.run_condition(step);
      break;
    case kBranch:
      choices_.run_branch(step);
      break;
    case kItem:
      streams_.feed(*step.node, *step.frame, *step.receiver(), Portion::kItem);
      break;
    case kIterable:
      comprehensions_.run_iterable(step);
      break;
    case kElement:
      *step.result() = expressions_.evaluate(*step.node, *step.frame);
      break;
    case kGather:
      comprehensions_.run_gather(step);
      break;
    case kDelivery:
      streams_.deliver(*step.delivery()->receiver, step.delivery()->item, step.delivery()->origin);
      break;
    case kFree:
      assert(false);
  }
  return true;
}

bool Machine::run_monitored(WaiterId id, Step& step) {
  Monitor* const monitor = compile_.monitor;
  const MonitorScope body(monitor, Monitor::Activity::kImplementation, program_, step.frame->body);
  const MonitorScope statement(monitor, Monitor::Activity::kStatement, program_, step.node->site);
  return run_step(id, step);
}

// Their variables are all global, so a file's frame holds only results.
void Machine::start_files() {
  for (const Body* file : program_.files) {
    Frame& frame = frames_.open({nullptr, nullptr, file, 0, file->frame_size});
    statements_.start_statement(*file->root, frame);
  }
}

}  // namespace floe::eval
