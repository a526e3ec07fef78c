#include "compiler/eval/constraint_evaluator.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>

#include "model/operations/equality.h"

namespace floe::eval {

using Tag = Value::Tag;

Value ConstraintEvaluator::evaluate_constraint(const Typedef& type, Value value) {
  const Body& body = *program_.constraints[type.id];
  Frame& frame = frames_.open({nullptr, nullptr, &body, 0, body.frame_size});
  const absl::Cleanup release = [&] { frames_.release(frame); };
  frame.slot(0) = value;
  const Value result = compute(*body.root, frame);
  // To inmanta-core, null is an object like any other here.
  return result.is_ready() ? Value::boolean(is_truthy(result) || result.is(Tag::kNull))
                           : Value::failed();
}

Value ConstraintEvaluator::compute(const Node& expression, Frame& frame) {
  const Node& node = resolve(expression, frame);
  switch (node.op) {
    case Op::kConstant:
      return literal(node.as<ConstantNode>().value);
    case Op::kLocal:
    case Op::kElement:
      return frames_.slot_of(node.as<VariableNode>(), frame);
    case Op::kInvalid:
      return fail(node, frame, *node.as<InvalidNode>().error);
    case Op::kError:
      return Value::failed();
    case Op::kItself:
      return compute(node.operand(0), frame);
    case Op::kAnd:
    case Op::kOr:
      return compute_logic(node, frame);
    case Op::kConditional: {
      const Value truth = compute_condition(node, node.operand(0), frame);
      return truth.is(Tag::kBool) ? compute(node.operand(truth.as_bool() ? 1 : 2), frame) : truth;
    }
    case Op::kComprehension:
      return compute_comprehension(node.as<LoopNode>(), frame);
    default:
      break;
  }
  Values operands;
  for (const Node* operand : node.operands) {
    operands.push_back(compute(*operand, frame));
  }
  if (!std::ranges::all_of(operands, &Value::is_ready)) {
    return Value::failed();
  }
  if (has_own_steps(node.op)) {
    return call(node, frame, operands);
  }
  const Value result = operators_.apply(node, operands);
  return result.is_ready() ? result : fail(node, frame, operators_.take_error());
}

Value ConstraintEvaluator::compute_condition(const Node& node, const Node& operand, Frame& frame) {
  const Value truth = compute(operand, frame);
  return truth.is(Tag::kBool) || truth.is(Tag::kUnknown) ? truth
                                                         : refuse(node, operand, frame, truth);
}

Value ConstraintEvaluator::compute_logic(const Node& node, Frame& frame) {
  Value result;
  for (const Node* term : node.operands) {
    result = compute_condition(node, *term, frame);
    if (!result.is_same(Value::boolean(node.op == Op::kAnd))) {
      break;
    }
  }
  return result;
}

Value ConstraintEvaluator::compute_comprehension(const LoopNode& node, Frame& frame) {
  const Value iterable = compute(node.operand(0), frame);
  if (!iterable.is(Tag::kList) && !iterable.is(Tag::kUnknown)) {
    return refuse(node, node.operand(0), frame, iterable);
  }
  Values elements;
  for (const Value item : iterable.is(Tag::kList) ? iterable.as_list() : std::span(&iterable, 1)) {
    tick();
    Frame& inner = frames_.open({&frame, nullptr, frame.body, 0, node.frame_size});
    inner.slot(0) = item;
    elements.push_back(compute(node.operand(1), inner));
    frames_.release(inner);
  }
  return std::ranges::all_of(elements, &Value::is_ready) ? operators_.flat_list(elements)
                                                         : Value::failed();
}

}  // namespace floe::eval
