#pragma once

#include "compiler/eval/lookups.h"
#include "compiler/eval/wait_record.h"
#include "compiler/runtime/steps.h"
#include "model/instance_store.h"

namespace floe::eval {

// Writes down what each step that never ran was waiting for.
WaitRecord record_waits(const Scheduler& scheduler, const Steps& steps, const Frames& frames,
                        const InstanceStore& store, const Lookups& lookups);

}  // namespace floe::eval
