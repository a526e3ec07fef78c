#pragma once

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"

namespace floe {

// `floe lsp`. It returns the exit status.
int lsp_command(const Options& options, const Process& process);

}  // namespace floe
