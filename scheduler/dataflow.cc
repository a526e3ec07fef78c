#include "scheduler/dataflow.h"

namespace floe::dataflow {

Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options) {
  Observer nobody;
  return run(program, std::move(options), nobody);
}

Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options,
            Observer& observer) {
  FreezeOrder order(std::move(options));
  for (;;) {
    Flow flow(order, observer);
    program(flow);
    flow.scheduler_.run(flow);
    if (!order.retry(flow.scheduler_)) return flow.finish();
  }
}

Outcome Flow::finish() {
  Outcome outcome{order_.failure(), {}, order_.suggest_policy(), order_.stats()};
  if (outcome.failure) return outcome;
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
