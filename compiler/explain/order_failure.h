#pragma once

#include <span>
#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/eval/evaluator.h"
#include "compiler/source/source_map.h"
#include "scheduler/freeze_order.h"

namespace floe {

// Tells, in the model's own words, why no freeze order was found. `lasting_effects` are those that
// ruled out a restart, if any did.
Diagnostic order_failure_error(const OrderFailure& failure, const SchedulerStats& stats,
                               std::span<const Note> lasting_effects, const Evaluator& last_attempt,
                               const SourceMap& sources);

// One line on why an attempt was thrown away.
std::string describe_restart(const LateWrite& cause, const Program& program,
                             const SourceMap& sources);

// For an error that another valid order may not have: says so, if the attempt had a choice.
void note_choice(Diagnostic& error, const FreezeOrder& order, const Evaluator& attempt,
                 const SourceMap& sources);

}  // namespace floe
