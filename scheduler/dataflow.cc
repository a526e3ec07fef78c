#include "scheduler/dataflow.h"

namespace floe::dataflow {

Outcome run(const std::function<void(Flow&)>& program, FreezeOrderOptions options) {
  FreezeOrder order(std::move(options));
  for (;;) {
    Flow flow(order);
    program(flow);
    flow.scheduler_.run(flow);
    if (order.retry(flow.scheduler_)) continue;

    Outcome outcome{order.failure(), {}, order.suggest_policy(), order.stats()};
    if (outcome.failure) return outcome;
    for (const StalledRead& read : flow.scheduler_.stall()) outcome.stalled.push_back(read.site);
    for (const auto& effect : std::exchange(flow.effects_, {})) effect();
    return outcome;
  }
}

}  // namespace floe::dataflow
