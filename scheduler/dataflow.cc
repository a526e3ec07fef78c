#include "scheduler/dataflow.h"

namespace floe::dataflow {

Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options) {
  Observer nobody;
  return run(program, std::move(options), nobody);
}

Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options,
            Observer& observer) {
  FreezeOrder order(std::move(options));
  std::unique_ptr<Flow> flow;
  const auto attempt = [&](Scheduler& scheduler) {
    flow = std::unique_ptr<Flow>(new Flow(order, scheduler));
    program(*flow);
    // A destructor may keep a promise, so the flow must end before its scheduler does.
    if (scheduler.run(*flow) == RunResult::kVoid) flow.reset();
  };
  const RunResult result = solve(order, attempt, &observer);
  if (order.failure())
    return {.result = result, .failure = order.failure(), .stats = order.stats()};
  return flow->finish(result);
}

// An object may hold handles to older ones, and a callback to any.
Flow::~Flow() {
  is_over_ = true;
  effects_.clear();
  tasks_.clear();
  while (!objects_.empty()) objects_.pop_back();
}

Outcome Flow::finish(RunResult result) {
  is_over_ = true;
  Outcome outcome{.result = result, .stats = order_.stats()};
  outcome.lost_values = lost_values_;
  outcome.choice = order_.find_choice();
  outcome.suggestion = order_.suggest_policy();
  for (const StalledRead& read : scheduler_.stall()) outcome.stalled.push_back(read.site);
  for (const ShortList& list : bounded_) {
    if (list.members < list.lower) outcome.short_lists.push_back(list);
  }
  while (!effects_.empty()) {  // An effect may add others.
    for (const Effect& effect : std::exchange(effects_, {})) {
      if (outcome.succeeded() || !effect.needs_success) effect.run();
    }
  }
  return outcome;
}

}  // namespace floe::dataflow
