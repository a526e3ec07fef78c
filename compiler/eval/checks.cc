#include "compiler/eval/checks.h"

#include <fmt/core.h>

#include <string_view>

#include "compiler/plan/errors.h"
#include "compiler/runtime/operators.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

std::string_view condition_role(Op op) {
  switch (op) {
    case Op::kAnd:
      return "an operand of `and`";
    case Op::kOr:
      return "an operand of `or`";
    default:
      return "a condition";
  }
}

}  // namespace

Value require_condition(ErrorState& errors, const Node& node, const Node& operand, Frame& frame,
                        Value value) {
  if (value.is(Tag::kBool) || value.is(Tag::kUnknown)) {
    return value;
  }
  if (!value.is_ready()) {
    return errors.abandon(node);
  }
  const bool blames_reference =
      value.foreign() != nullptr && value.foreign()->is_reference && node.op != Op::kConditional;
  Diagnostic error =
      errors.error_at(operand, blames_reference ? Fault::kReference : Fault::kValue,
                      fmt::format("{} must be a bool, found {}", condition_role(node.op),
                                  describe_with_type(value)));
  return errors.fail(node, frame, error.about("", {}, value));
}

const Field* require_field(ErrorState& errors, const AttributeNode& node, Frame& frame,
                           Value object, std::optional<Fault> fault) {
  if (!object.is(Tag::kInstance)) [[unlikely]] {
    errors.fail(
        node, frame,
        errors
            .error_at(node,
                      fault.value_or(node.op == Op::kAttribute ? Fault::kValue : Fault::kType),
                      fmt::format("only an instance has attributes, and `{}` is asked of {}",
                                  node.name, describe_with_type(object)))
            .with_help(object.is(Tag::kList) ? "go through the list with `for`" : ""));
    return nullptr;
  }
  const Entity& entity = *object.as_instance().entity;
  const Field* field = node.find_in(entity);
  if (field == nullptr) [[unlikely]] {
    errors.fail(node, frame,
                no_attribute_error(entity, node.name, errors.span_of(node),
                                   fault.value_or(Fault::kNotFound)));
  }
  return field;
}

Value report_invalid(ErrorState& errors, const Node& node, Frame& frame) {
  if (node.op == Op::kInvalid) {
    return errors.fail(node, frame, *node.as<InvalidNode>().error);
  }
  return errors.fail(node, frame, undefined_error(node.as<UndefinedNode>(), errors.span_of(node)));
}

void report_not_iterable(ErrorState& errors, const Node& loop, Frame& frame, Value value) {
  errors.fail(
      loop, frame,
      errors.error_at(loop.operand(0), Fault::kType,
                      fmt::format("`for` needs a list, found {}", describe_with_type(value))));
}

}  // namespace floe::eval
