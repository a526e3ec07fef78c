#pragma once

#include <absl/container/inlined_vector.h>

#include "compiler/eval/frame.h"
#include "compiler/eval/operators.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"
#include "model/value.h"

// An expression runs in two parts. prepare() starts the steps of its own that it has, and tells the
// step that uses it what to wait for. When that step runs, evaluate() does the rest at once.
namespace floe::eval {

struct Machine;

void prepare(Machine& machine, const Node& node, Frame& frame, Draft& user);
// Ready or failed.
Value evaluate(Machine& machine, const Node& node, Frame& frame);
// Of the node's strict operands. False if any failed, and then the node is abandoned.
bool evaluate_operands(Machine& machine, const Node& node, Frame& frame, Values& operands);

// Whether prepare() would do nothing.
bool needs_nothing(Machine& machine, const Node& node, Frame& frame);
// What a step that has not run yet will pass to evaluate().
absl::InlinedVector<const Node*, 2> inputs_of(const Step& step);

// Reports a kUndefined or kInvalid node.
Value report_invalid(Machine& machine, const Node& node, Frame& frame);

}  // namespace floe::eval
