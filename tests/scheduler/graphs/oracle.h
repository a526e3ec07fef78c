#pragma once

#include <optional>
#include <string>

#include "scheduler/freeze_order.h"
#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

// Runs the next attempt of `order` on Scheduler and on NaiveScheduler, and tells where they first
// differ. After every event the heap must hold exactly the candidates that a scan finds, under the
// same keys, with the first on top. `order` learns nothing, and must not shuffle.
std::optional<std::string> compare_with_oracle(const Program& program, FreezeOrder& order);

}  // namespace floe::graphs
