#pragma once

#include <absl/functional/function_ref.h>

#include "compiler/driver/run_options.h"
#include "compiler/driver/workspace.h"

namespace floe {

// Calls `compile` in a child process, now and each time that a file is saved. That gives the exit
// status. Only a signal or an error ends it.
[[noreturn]] void watch_command(const RunOptions& options,
                                absl::FunctionRef<int(Workspace&)> compile);

}  // namespace floe
