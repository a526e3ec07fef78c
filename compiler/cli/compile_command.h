#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe compile`. Returns the exit status.
int compile_command(const Options& options, const Process& process);

}  // namespace floe
