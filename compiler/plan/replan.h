#pragma once

#include <cstddef>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"

namespace floe {

// Puts an edited file in the place of a namespace's own, and lowers only its bodies again. That
// takes a file with the same outline, which constructs no further entity. If it gives false, the
// program and its diagnostics are of no use any more.
//
// The program then does what a new plan would. Only its sites have other numbers. `diagnostics` are
// those of the plan: the ones in the file's bodies are replaced by new ones at the end.
//
// Each such revision leaves the old file and its nodes in the program. But one that follows another
// of the same file takes its place, so typing in a file costs no memory.
bool replan_file(Program& program, size_t space, const Unit& edited,
                 std::vector<Diagnostic>& diagnostics);

// The size of the old files that the program would keep besides that of this namespace.
size_t replaced_bytes(const Program& program, size_t space);

}  // namespace floe
