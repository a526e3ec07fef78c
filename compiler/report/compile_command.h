#pragma once

#include "compiler/driver/process.h"
#include "compiler/driver/run.h"
#include "compiler/driver/run_options.h"

namespace floe {

// `floe compile`. Returns the exit status.
int compile_command(const RunOptions& options, const Process& process);

// For a compile that inmanta-core asks for. It writes what the options ask for, and leaves the
// diagnostics and the model to the caller.
void compile_for_core(Run& run, const RunOptions& options);

}  // namespace floe
