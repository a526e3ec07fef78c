#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe check`. Returns the exit status.
int check_command(const Options& options, const Process& process);

}  // namespace floe
