#include "compiler/eval/constraints.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "compiler/eval/choices.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/rejection.h"
#include "model/operations/equality.h"

namespace floe::eval {

using Tag = Value::Tag;

Value ConstraintChecker::satisfies(const Typedef& type, Value value) {
  auto& [known_type, known_value] =
      satisfied_[derive_identity(type.id, value.bits()) % satisfied_.size()];
  if (known_type == &type && known_value.is_same(value)) {
    return Value::boolean(true);
  }
  // A plugin in a constraint may check its own argument against the same typedef.
  if (machine_.damage.constraint_depth() >= machine_.values.limits().nesting) {
    throw LimitExceeded(fmt::format("the constraint of `{}` needs itself", type.name),
                        "--max-nesting");
  }
  const Body& body = *machine_.program.constraints[type.id];
  Frame& frame = machine_.frames.open({nullptr, nullptr, &body, 0, body.frame_size});
  frame.slot(0) = value;
  const uint64_t earlier_effects = machine_.calls.effects();
  machine_.damage.enter_constraint();
  const absl::Cleanup leave = [&] {
    machine_.damage.leave_constraint();
    machine_.frames.release(frame);
  };
  const Value result = compute(*body.root, frame);
  have_effects_ = have_effects_ || machine_.calls.effects() != earlier_effects;
  if (!result.is_ready()) {
    return Value::failed();
  }
  // To inmanta-core, null is an object like any other here.
  if (!is_truthy(result) && !result.is(Tag::kNull)) {
    return Value::boolean(false);
  }
  if (machine_.calls.effects() == earlier_effects) {
    known_type = &type;
    known_value = value;
  }
  return Value::boolean(true);
}

void ConstraintChecker::check_defaults() {
  for (const Attribute& attribute : machine_.program.schema.attributes) {
    if (!attribute.default_value.is_ready()) {
      continue;
    }
    machine_.damage.enter(attribute.site, nullptr);
    if (const auto mismatch = check_type(attribute.type, attribute.default_value, *this)) {
      machine_.damage.log(
          Diagnostic::error(fault_of(attribute.type, *mismatch),
                            machine_.program.span(attribute.site),
                            fmt::format("invalid default for `{}`: {}", attribute.full_name(),
                                        mismatch->explain(attribute.type))),
          nullptr);
    }
  }
}

Value ConstraintChecker::compute(const Node& expression, Frame& frame) {
  const Node& node = resolve(expression, frame);
  switch (node.op) {
    case Op::kConstant:
    case Op::kLocal:
    case Op::kElement:
      return evaluate(machine_, node, frame);
    case Op::kInvalid:
      return report_invalid(machine_, node, frame);
    case Op::kItself:
      return compute(node.operand(0), frame);
    case Op::kAnd:
    case Op::kOr:
      return compute_logic(node, frame);
    case Op::kConditional:
      return compute_conditional(node, frame);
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
    return machine_.calls.call_at_once(node, frame, operands);
  }
  const Value result = machine_.operators.apply(node, operands);
  return result.is_ready() ? result : machine_.fail(node, frame, machine_.operators.take_error());
}

Value ConstraintChecker::compute_logic(const Node& node, Frame& frame) {
  Value result;
  for (const Node* term : node.operands) {
    result = require_condition(machine_, node, *term, frame, compute(*term, frame));
    if (is_decided(node, result)) {
      break;
    }
  }
  return result;
}

Value ConstraintChecker::compute_conditional(const Node& node, Frame& frame) {
  const Value truth =
      require_condition(machine_, node, node.operand(0), frame, compute(node.operand(0), frame));
  return truth.is(Tag::kBool) ? compute(node.operand(truth.as_bool() ? 1 : 2), frame) : truth;
}

Value ConstraintChecker::compute_comprehension(const LoopNode& node, Frame& frame) {
  const Value iterable = compute(node.operand(0), frame);
  if (!iterable.is(Tag::kList) && !iterable.is(Tag::kUnknown)) {
    if (iterable.is_ready()) {
      machine_.streams.report_not_iterable(node, frame, iterable);
    }
    return Value::failed();
  }
  Values elements;
  for (const Value item : iterable.is(Tag::kList) ? iterable.as_list() : std::span(&iterable, 1)) {
    machine_.tick();
    Frame& inner = machine_.frames.open({&frame, nullptr, frame.body, 0, node.frame_size});
    inner.slot(0) = item;
    elements.push_back(compute(node.operand(1), inner));
    machine_.frames.release(inner);
  }
  return std::ranges::all_of(elements, &Value::is_ready) ? machine_.operators.flat_list(elements)
                                                         : Value::failed();
}

}  // namespace floe::eval
