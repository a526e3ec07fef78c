#include "compiler/eval/constraints.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/core.h>

#include <span>
#include <utility>

#include "compiler/eval/choices.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/rejection.h"

namespace floe::eval {

ConstraintChecker::ConstraintChecker(Machine& machine)
    : ConstraintEvaluator(machine.program, machine.frames, machine.operators), machine_(machine) {}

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
  const uint64_t earlier_effects = machine_.calls.effects();
  machine_.damage.enter_constraint();
  const absl::Cleanup leave = [&] { machine_.damage.leave_constraint(); };
  const Value verdict = evaluate_constraint(type, value);
  have_effects_ = have_effects_ || machine_.calls.effects() != earlier_effects;
  if (!verdict.is_same(Value::boolean(true))) {
    return verdict;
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

Value ConstraintChecker::literal(Value value) { return machine_.literals.use(value); }

Value ConstraintChecker::call(const Node& node, Frame& frame, std::span<const Value> operands) {
  return machine_.calls.call_at_once(node, frame, operands);
}

Value ConstraintChecker::fail(const Node& node, Frame& frame, Diagnostic error) {
  return machine_.fail(node, frame, std::move(error));
}

Value ConstraintChecker::refuse(const Node& node, const Node& operand, Frame& frame, Value value) {
  if (node.op != Op::kComprehension) {
    return require_condition(machine_, node, operand, frame, value);
  }
  if (value.is_ready()) {
    machine_.streams.report_not_iterable(node, frame, value);
  }
  return Value::failed();
}

void ConstraintChecker::tick() { machine_.tick(); }

}  // namespace floe::eval
