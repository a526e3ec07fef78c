#pragma once

#include "compiler/check/check_options.h"
#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"

namespace floe {

// `floe check`. Returns the exit status.
int check_command(const CheckOptions& check, const RunOptions& options, const Process& process);

}  // namespace floe
