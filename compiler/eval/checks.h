#pragma once

#include <optional>

#include "compiler/eval/error_state.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"

// What several constructs require of an operand, and the errors that they report otherwise.
namespace floe::eval {

// Gives `value` if it is a bool, unknown or failed. Else reports that `operand` of `node` must be a
// bool.
Value require_condition(ErrorState& errors, const Node& node, const Node& operand, Frame& frame,
                        Value value);
// The field of `object` that the node names. Null after an error.
const Field* require_field(ErrorState& errors, const AttributeNode& node, Frame& frame,
                           Value object, std::optional<Fault> fault = {});
// Reports a kUndefined or kInvalid node.
Value report_invalid(ErrorState& errors, const Node& node, Frame& frame);
void report_not_iterable(ErrorState& errors, const Node& loop, Frame& frame, Value value);

}  // namespace floe::eval
