#pragma once

#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"

namespace floe {

// `floe crosscheck`. Returns the exit status.
int crosscheck_command(const RunOptions& options, const Process& process);

}  // namespace floe
