#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"
#include "compiler/diff/sides.h"

namespace floe {

// Compiles one side of a diff: on this thread, or in a child if it needs Python.
SideResult compile_side(const SideRequest& request, const Options& options, const Process& process);

// `floe diff-side`, which is that child. Returns the exit status.
int diff_side_command(const Options& options, const Process& process);

}  // namespace floe
