#include "compiler/types/operator_types.h"

namespace floe {
namespace {

using ast::Operator;

Kinds result_of_arithmetic(Operator op, const ValueType& left, const ValueType& right) {
  constexpr Kinds kWhole = kind::kBool | kind::kInt;
  Kinds kinds = 0;
  if (op == Operator::kAdd && left.may_be(kind::kString) && right.may_be(kind::kString)) {
    kinds |= kind::kString;
  }
  if (!left.may_be(kind::kNumber) || !right.may_be(kind::kNumber)) return kinds;
  if (op == Operator::kDivide) return kind::kFloat;
  if (left.may_be(kWhole) && right.may_be(kWhole)) kinds |= kind::kInt;
  // A negative power of an int is a float.
  const bool may_invert = op == Operator::kPower && !(right.literal.is(Value::Tag::kInteger) &&
                                                      right.literal.as_integer() >= 0);
  if (left.may_be(kind::kFloat) || right.may_be(kind::kFloat) || may_invert) kinds |= kind::kFloat;
  return kinds;
}

ValueType type_of_chain(const TypedNode& node) {
  std::optional<ValueType> type = node.operand(0).type;
  for (size_t i = 1; type && i < node.operands.size(); ++i) {
    type = type_of_operation(node.as<ChainNode>().links[i - 1].op, *type, node.operand(i).type);
  }
  return type.value_or(ValueType{});
}

ValueType type_of_container(const TypedNode& node) {
  const bool is_list = node.op == Op::kList;
  ValueType items = ValueType::nothing();
  bool has_items = false;
  for (const TypedNode& operand : node.operands) {
    const ValueType& type = operand.type;
    items = join(items, is_list ? type.flattened() : type);
    has_items = has_items || !is_list || !type.may_be(kind::kList) || type.has_items;
  }
  ValueType container = ValueType::holding(is_list ? kind::kList : kind::kDict, items);
  container.has_items = has_items;
  return container;
}

ValueType type_of_subscript(const TypedNode& node) {
  const ValueType& dict = node.operand(0).type;
  const Value key = node.operand(1).type.literal;
  ValueType entry = dict.may_be(kind::kDict) ? dict.item() : ValueType{};
  if (dict.literal.is(Value::Tag::kDict) && key.is(Value::Tag::kString)) {
    const Value* value = dict.literal.as_dict().find(key.as_string());
    entry = value == nullptr ? ValueType{} : ValueType::of(*value);
  }
  entry.doubts |= doubts_of_operands(node) | doubt::kChanged;
  return entry;
}

}  // namespace

Doubts doubts_of_operands(const TypedNode& node) {
  Doubts doubts = 0;
  for (const TypedNode& operand : node.operands) doubts |= operand.type.doubts;
  return doubts;
}

std::optional<ValueType> type_of_operation(Operator op, const ValueType& left,
                                           const ValueType& right) {
  Kinds kinds = kind::kBool;
  if (op <= Operator::kPower) {
    kinds = result_of_arithmetic(op, left, right);
  } else if (op == Operator::kIn || op == Operator::kNotIn) {
    if (!right.may_be(kind::kList | kind::kDict)) return std::nullopt;
  } else if (op != Operator::kEqual && op != Operator::kNotEqual) {
    if (!left.may_be(kind::kNumber) || !right.may_be(kind::kNumber)) return std::nullopt;
  }
  if (kinds == 0) return std::nullopt;
  return ValueType::of(kinds, left.doubts | right.doubts);
}

ValueType type_of_operation(const TypedNode& node) {
  const Doubts doubts = doubts_of_operands(node);
  switch (node.op) {
    case Op::kList:
    case Op::kDict:
      return type_of_container(node);
    case Op::kSubscript:
      return type_of_subscript(node);
    case Op::kChain:
      return type_of_chain(node);
    case Op::kInterpolate:
      return ValueType::of(kind::kString, doubts & doubt::kUnknown);
    case Op::kNot:
    case Op::kMatch:
    case Op::kIsDefined:
    case Op::kAnd:
    case Op::kOr:
      return ValueType::of(kind::kBool, doubts & doubt::kUnknown);
    case Op::kCast: {
      // The cast of a reference is a reference, which counts as its value.
      ValueType type = ValueType::of(Type{.base = node.as<CastNode>().target});
      type.doubts = doubts & doubt::kUnknown;
      return type;
    }
    case Op::kConditional: {
      ValueType type = join(node.operand(1).type, node.operand(2).type);
      type.doubts = doubts;
      return type;
    }
    case Op::kComprehension: {
      ValueType type = ValueType::holding(kind::kList, node.operand(1).type.flattened());
      type.doubts = doubts;
      return type;
    }
    default:
      return {};
  }
}

}  // namespace floe
