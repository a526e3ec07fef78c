#pragma once

#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"
#include "compiler/why/why_options.h"

namespace floe {

// `floe why`. Returns the exit status.
int why_command(const WhyOptions& why, const RunOptions& options, const Process& process);

}  // namespace floe
