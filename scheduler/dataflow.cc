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
    scheduler.run(*flow);
  };
  const RunResult result = solve(order, attempt, &observer);
  return flow->finish(result);
}

Outcome Flow::finish(RunResult result) {
  Outcome outcome{.result = result, .failure = order_.failure(), .stats = order_.stats()};
  if (outcome.failure) return outcome;
  outcome.lost_values = lost_values_;
  outcome.choice = order_.find_choice();
  outcome.suggestion = order_.suggest_policy();
  for (const StalledRead& read : scheduler_.stall()) outcome.stalled.push_back(read.site);
  for (const ShortList& list : bounded_) {
    if (list.members < list.lower) outcome.short_lists.push_back(list);
  }
  for (const Effect& effect : std::exchange(effects_, {})) {
    if (outcome.succeeded() || !effect.needs_success) effect.run();
  }
  return outcome;
}

}  // namespace floe::dataflow
