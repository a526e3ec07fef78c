#pragma once

#include <cstddef>

#include "compiler/plan/program.h"

namespace floe {

// Puts an edited file in the place of a namespace's own, and lowers only its bodies again. That
// takes a file with the same outline, which constructs no further entity and has no fault. If it
// gives false, the program is of no use any more.
//
// The program then does what a new plan would. Only its sites have other numbers.
bool replan_file(Program& program, size_t space, const Unit& edited);

}  // namespace floe
