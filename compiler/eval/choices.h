#pragma once

#include "compiler/eval/frame.h"
#include "compiler/eval/steps.h"
#include "compiler/plan/node.h"

// `and`, `or` and `?:`, which start an operand only once they know that they need it.
namespace floe::eval {

struct Machine;

// Gives `value` if it is a bool, unknown or failed. Else reports that `operand` of `node` must be a
// bool.
Value require_condition(Machine& machine, const Node& node, const Node& operand, Frame& frame,
                        Value value);
// Whether `and` or `or` has its result, given that of its terms so far.
inline bool is_decided(const Node& logic, Value so_far) {
  return !so_far.is_same(Value::boolean(logic.op == Op::kAnd));
}

void prepare_logic(Machine& machine, const Node& node, Frame& frame, Draft& user);
void run_operand(Machine& machine, Step& step);
void run_junction(Machine& machine, Step& step);

// With a receiver, the branch feeds that, and the node has no result.
void prepare_conditional(Machine& machine, const Node& node, Frame& frame, Draft& user,
                         Receiver* receiver, Portion portion);
void run_condition(Machine& machine, Step& step);
void run_branch(Machine& machine, Step& step);

}  // namespace floe::eval
