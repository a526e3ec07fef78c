#include "compiler/check/comparison_rules.h"

#include <fmt/core.h>

#include <optional>
#include <string>

#include "compiler/check/value_rules.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using ast::Operator;

// Numbers of all kinds may be equal.
Kinds comparable_with(Kinds kinds) {
  return (kinds & kind::kNumber) != 0 ? kinds | kind::kNumber : kinds;
}

bool are_disjoint(const ValueType& left, const ValueType& right, Hierarchy& hierarchy) {
  const Kinds common = comparable_with(left.kinds) & right.kinds;
  if (common != kind::kInstance || left.entity == nullptr || right.entity == nullptr) {
    return common == 0;
  }
  return !left.entity->has_unknown_ancestor && !right.entity->has_unknown_ancestor &&
         !hierarchy.overlap(*left.entity, *right.entity);
}

// Why no value of the attribute, or no item of it, equals the literal.
std::optional<Mismatch> inequality(Inspection& in, const ValueType& declared, Value literal) {
  Type type = declared.source->type;
  if (declared.is_item) type.is_list = type.is_nullable = false;
  const std::optional<Mismatch> mismatch = in.literals.refusal(type, literal);
  if (!mismatch || mismatch->violated != nullptr || !mismatch->offender.is_number())
    return mismatch;
  const Kinds kinds = mismatch->is_item ? declared.item_kinds : declared.kinds;
  return (kinds & kind::kNumber) != 0 ? std::nullopt : mismatch;
}

bool check_types(Inspection& in, const ValueType& declared, const ValueType& other, Span place) {
  if (declared.source == nullptr) return true;
  const Value literal = other.literal;
  const std::optional<Mismatch> mismatch = literal.is_ready() && !declared.source->is_relation()
                                               ? inequality(in, declared, literal)
                                               : std::nullopt;
  if (!mismatch && !are_disjoint(declared, other, in.types.hierarchy())) return true;
  Finding& finding = in.findings.warn(
      Lint::kImpossibleComparison, place,
      fmt::format("{}`{}` is never {}", declared.is_item ? "an item of " : "",
                  declared.source->full_name(),
                  literal.is_ready() ? describe(literal) : "of the type `" + other.name() + "`"));
  explain_refusal(in, finding.diagnostic, declared.source, mismatch);
  return false;
}

}  // namespace

bool check_may_equal(Inspection& in, const ValueType& declared, const TypedNode& other) {
  // A variable with a literal is a setting: that it has no other value today is no mistake.
  const bool is_setting = other.type.literal.is_ready() && other.op != Op::kConstant;
  return is_setting || check_types(in, declared, other.type, in.span(other));
}

void check_comparison(Inspection& in, const TypedNode& chain) {
  const Operator op = chain.as<ChainNode>().links.front().op;
  const TypedNode& left = chain.operand(0);
  const TypedNode& right = chain.operand(1);
  if (op == Operator::kEqual || op == Operator::kNotEqual) {
    if (check_may_equal(in, left.type, right)) check_may_equal(in, right.type, left);
  } else if (op != Operator::kIn && op != Operator::kNotIn) {
    return;
  } else if (right.op == Op::kConstant && right.type.is(kind::kList)) {
    for (const Value item : right.type.literal.as_list()) {
      check_types(in, left.type, ValueType::of(item), in.span(right));
    }
  } else {
    check_may_equal(in, right.type.item(), left);
  }
}

}  // namespace floe
