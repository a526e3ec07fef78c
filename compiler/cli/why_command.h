#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe why`. Returns the exit status.
int why_command(const Options& options, const Process& process);

}  // namespace floe
