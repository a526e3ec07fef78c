#pragma once

#include "compiler/eval/wait_record.h"

namespace floe::eval {

struct Machine;

// Once the scheduler's run is over.
WaitRecord record_waits(const Machine& machine);

}  // namespace floe::eval
