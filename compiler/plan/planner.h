#pragma once

#include <cstdint>
#include <optional>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/project/project.h"

namespace floe {

// Resolves the project's names and fills in `program`, which must not run after an error. It stops
// early after one, unless the project tolerates errors. With a seed, the statements of each block
// are shuffled.
void plan_project(const Project& project, std::optional<uint64_t> shuffle_seed,
                  const Cancellation& cancellation, Program& program, Diagnostics& diagnostics);

}  // namespace floe
