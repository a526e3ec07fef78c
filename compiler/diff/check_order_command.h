#pragma once

#include "compiler/diff/diff_options.h"
#include "compiler/driver/process.h"
#include "compiler/driver/run_options.h"

namespace floe {

// `floe check-order`. Returns the exit status.
int check_order_command(const CheckOrderOptions& check, const RunOptions& options,
                        const Process& process);

}  // namespace floe
