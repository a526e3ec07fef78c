#pragma once

#include <span>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/project/project.h"

namespace floe {

// Sets the program's precedence from `relation_precedence_policy`.
void apply_policy(std::span<const PolicyRule> policy, Program& program, Diagnostics& diagnostics);

}  // namespace floe
