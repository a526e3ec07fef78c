#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "scheduler/freeze_order.h"
#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

// Runs the next attempt of `order` on Scheduler and on NaiveScheduler, and tells where they first
// differ. After every event, find_wait_cycle() and the complete lists must be the same. Without a
// line, the heap must also hold exactly the candidates that a scan finds, under the same keys.
// `order` learns nothing, and must not shuffle.
std::optional<std::string> compare_with_oracle(const Program& program, FreezeOrder& order);

// The same for RandomHost, under each discipline.
std::optional<std::string> compare_random_calls(uint64_t seed);

}  // namespace floe::graphs
