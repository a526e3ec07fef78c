#pragma once

#include "compiler/diff/diff_options.h"
#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"

namespace floe {

// `floe diff`. Returns the exit status.
int diff_command(const DiffOptions& diff, const RunOptions& options, const Process& process);

}  // namespace floe
