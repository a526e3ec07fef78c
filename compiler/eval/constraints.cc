#include "compiler/eval/constraints.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <span>
#include <utility>

#include "compiler/eval/calls.h"
#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/literals.h"
#include "compiler/eval/rejection.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/work_meter.h"
#include "model/value_arena.h"

namespace floe::eval {

ConstraintChecker::ConstraintChecker(const Parts& parts, Frames& frames, Operators& operators)
    : ConstraintEvaluator(parts.program, frames, operators), parts_(parts) {}

Value ConstraintChecker::satisfies(const Typedef& type, Value value) {
  auto& [known_type, known_value] =
      satisfied_[derive_identity(type.id, value.bits()) % satisfied_.size()];
  if (known_type == &type && known_value.is_same(value)) {
    return Value::boolean(true);
  }
  // A plugin in a constraint may check its own argument against the same typedef.
  if (parts_.errors.constraint_depth() >= parts_.values.limits().nesting) {
    throw LimitExceeded(fmt::format("the constraint of `{}` needs itself", type.name),
                        "--max-nesting");
  }
  const uint64_t earlier_effects = parts_.calls.effects();
  parts_.errors.enter_constraint();
  const absl::Cleanup leave = [&] { parts_.errors.leave_constraint(); };
  const Value verdict = evaluate_constraint(type, value);
  have_effects_ = have_effects_ || parts_.calls.effects() != earlier_effects;
  if (!verdict.is_same(Value::boolean(true))) {
    return verdict;
  }
  if (parts_.calls.effects() == earlier_effects) {
    known_type = &type;
    known_value = value;
  }
  return Value::boolean(true);
}

void ConstraintChecker::check_defaults() {
  for (const Attribute& attribute : parts_.program.schema.attributes) {
    if (!attribute.default_value.is_ready()) {
      continue;
    }
    parts_.errors.enter(attribute.site, nullptr);
    if (const auto mismatch = check_type(attribute.type, attribute.default_value, *this)) {
      parts_.errors.log(
          Diagnostic::error(fault_of(attribute.type, *mismatch),
                            parts_.program.span(attribute.site),
                            fmt::format("invalid default for `{}`: {}", attribute.full_name(),
                                        mismatch->explain(attribute.type))),
          nullptr);
    }
  }
}

Value ConstraintChecker::literal(Value value) { return parts_.literals.use(value); }

Value ConstraintChecker::call(const Node& node, Frame& frame, std::span<const Value> operands) {
  return parts_.calls.call_at_once(node, frame, operands);
}

Value ConstraintChecker::fail(const Node& node, Frame& frame, Diagnostic error) {
  return parts_.errors.fail(node, frame, std::move(error));
}

Value ConstraintChecker::refuse(const Node& node, const Node& operand, Frame& frame, Value value) {
  if (node.op != Op::kComprehension) {
    return require_condition(parts_.errors, node, operand, frame, value);
  }
  if (value.is_ready()) {
    report_not_iterable(parts_.errors, node, frame, value);
  }
  return Value::failed();
}

void ConstraintChecker::tick() { parts_.meter.tick(); }

}  // namespace floe::eval
