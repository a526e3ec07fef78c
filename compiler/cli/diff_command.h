#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe diff`. Returns the exit status.
int diff_command(const Options& options, const Process& process);

}  // namespace floe
