#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/eval/evaluator.h"
#include "compiler/source/source_map.h"
#include "scheduler/freeze_order.h"

namespace floe {

// Tells, in the model's own words, why no freeze order was found.
Diagnostic order_failure_error(const OrderFailure& failure, const SchedulerStats& stats,
                               const Evaluator& last_attempt, const SourceMap& sources);

}  // namespace floe
