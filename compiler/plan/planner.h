#pragma once

#include <cstdint>
#include <optional>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/plugin.h"
#include "compiler/project/project.h"

namespace floe {

struct PlanOptions {
  Inheritance inheritance = Inheritance::kFirstParent;
  std::optional<uint64_t> shuffle_seed;  // With one, the statements of each block are shuffled.
};

// Resolves the project's names and fills in `program`, which must not run after an error.
void plan_project(const Project& project, const Plugins& plugins, const PlanOptions& options,
                  Program& program, Diagnostics& diagnostics);

}  // namespace floe
