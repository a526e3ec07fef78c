#pragma once

#include <vector>

#include "compiler/check/finding.h"
#include "compiler/plan/program.h"
#include "compiler/project/project.h"

namespace floe {

// Finds the implementations that no `implement` names. `is_own` is by namespace.
void find_unused_implementations(const Program& program, const Project& project,
                                 const std::vector<bool>& is_own, Findings& findings);

}  // namespace floe
