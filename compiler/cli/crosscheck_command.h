#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe crosscheck`. Returns the exit status.
int crosscheck_command(const Options& options, const Process& process);

}  // namespace floe
