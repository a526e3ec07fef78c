#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"
#include "compiler/cli/run.h"

namespace floe {

// `floe compile`. Returns the exit status.
int compile_command(const Options& options, const Process& process);

// For a compile that inmanta-core asks for. It writes what the options ask for, and leaves the
// diagnostics and the model to the caller.
void compile_for_core(Run& run, const Options& options);

}  // namespace floe
