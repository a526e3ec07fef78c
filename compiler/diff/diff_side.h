#pragma once

#include "compiler/diff/sides.h"
#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"

namespace floe {

// Compiles one side of a diff: on this thread, or in a child if it needs Python.
SideResult compile_side(const SideRequest& request, const RunOptions& options,
                        const Process& process);

// `floe diff-side`, which is that child, in the scratch copy in that folder. The process must have
// Python. Returns the exit status.
int diff_side_command(const std::filesystem::path& scratch, const RunOptions& options,
                      const Process& process);

}  // namespace floe
