#include "compiler/check/operator_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "compiler/diagnostics/suggest.h"
#include "compiler/types/operator_types.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using ast::Operator;
using Tag = Value::Tag;

// A run of `elif` has any length. Past this many ancestors, a variable counts as tested.
constexpr int kMostAncestors = 100;

bool reads(const TypedNode& node, const TypedVariable* variable) {
  return node.variable == variable ||
         std::ranges::any_of(node.operands,
                             [&](const TypedNode& operand) { return reads(operand, variable); });
}

bool is_choice(Op op) {
  return op == Op::kIf || op == Op::kConditional || op == Op::kAnd || op == Op::kOr;
}

std::string need_of(Operator op) {
  constexpr std::array kSymbols = {"+", "-", "*", "/", "%", "**"};
  if (op > Operator::kPower) return "only numbers have an order";
  return fmt::format("`{}` needs two numbers{}", kSymbols[static_cast<size_t>(op)],
                     op == Operator::kAdd ? " or two strings" : "");
}

}  // namespace

bool is_tested_setting(const TypedNode& value) {
  if (value.always_runs || value.op == Op::kConstant || !value.type.literal.is_ready())
    return false;
  // The test for null may be anywhere, such as in the condition of an `implement`.
  if (value.type.literal.is(Tag::kNull)) return true;
  const TypedNode* root = &value;
  while (root->op == Op::kSubscript) root = &root->operand(0);
  if (root->variable == nullptr) return false;
  int ancestors = 0;
  for (const TypedNode* inner = &value; inner->parent != nullptr; inner = inner->parent) {
    if (++ancestors > kMostAncestors) return true;
    if (!is_choice(inner->parent->op)) continue;
    const TypedNode* first = &inner->parent->operand(0);
    const bool is_logic = inner->parent->op == Op::kAnd || inner->parent->op == Op::kOr;
    if (is_logic && inner - first > kMostAncestors) return true;
    if (std::any_of(first, is_logic ? inner : std::min(inner, first + 1),
                    [&](const TypedNode& test) { return reads(test, root->variable); })) {
      return true;
    }
  }
  return false;
}

Diagnostic wrong_kind_error(const Inspection& in, const TypedNode& value, std::string_view need) {
  const Value literal = value.type.literal;
  return Diagnostic::error(
      Fault::kType, in.span(value),
      fmt::format("{}, and this is {}", need,
                  literal.is_ready() ? describe_type(literal)
                                     : fmt::format("of the type `{}`", value.type.name())));
}

bool require_kinds(Inspection& in, const TypedNode& value, Kinds kinds, std::string_view need,
                   std::string_view help) {
  const ValueType& type = value.type;
  if (type.may_be(kinds) || is_tested_setting(value)) return true;
  // What is declared as an int may hold a bool.
  const bool may_be_bool =
      (kinds & kind::kBool) != 0 && type.may_be(kind::kInt) && !type.literal.is_ready();
  in.fault(Lint::kWrongType, wrong_kind_error(in, value, need).with_help(std::string(help)), value,
           may_be_bool ? doubt::kAlways : type.doubts);
  return false;
}

void check_conditions(Inspection& in, const TypedNode& node) {
  const bool is_logic = node.op == Op::kAnd || node.op == Op::kOr;
  for (const TypedNode& condition : is_logic ? node.operands : node.operands.first(1)) {
    require_kinds(in, condition, kind::kBool, "a condition must be a bool",
                  node.op == Op::kNot ? "`not a == b` means `(not a) == b`: write `not (a == b)`"
                                      : "compare it, or test it with `is defined`");
  }
}

void check_iterable(Inspection& in, const TypedNode& node) {
  const TypedNode& iterable = node.operand(0);
  require_kinds(in, iterable, kind::kList, "a loop needs a list",
                iterable.type.is(kind::kDict) ? "use `std::dict_keys` for the keys of a dict" : "");
}

void check_operands(Inspection& in, const TypedNode& chain) {
  ValueType left = chain.operand(0).type;
  for (size_t i = 1; i < chain.operands.size(); ++i) {
    const ChainNode::Link& link = chain.as<ChainNode>().links[i - 1];
    const TypedNode& right = chain.operand(i);
    if (const std::optional<ValueType> result = type_of_operation(link.op, left, right.type)) {
      left = *result;
      continue;
    }
    if (std::ranges::any_of(chain.operands, is_tested_setting)) return;
    const bool seeks = link.op == Operator::kIn || link.op == Operator::kNotIn;
    in.fault(Lint::kWrongType,
             seeks
                 ? wrong_kind_error(in, right, "`in` needs a list or a dict")
                 : Diagnostic::error(Fault::kType, in.program.span(link.site),
                                     fmt::format("{}, and these are `{}` and `{}`",
                                                 need_of(link.op), left.name(), right.type.name())),
             chain, left.doubts | right.type.doubts);
    return;
  }
}

void check_subscript(Inspection& in, const TypedNode& node) {
  // The test is false for a key that is not there, before it comes to the subscript.
  if (node.parent != nullptr && node.parent->op == Op::kIsDefined) return;
  const TypedNode& dict = node.operand(0);
  const TypedNode& key = node.operand(1);
  if (!require_kinds(in, dict, kind::kDict, "only a dict has keys",
                     dict.type.is(kind::kList) ? "use `std::at` to take an item of a list" : "")) {
    return;
  }
  if (!key.type.may_be(kind::kString) && !is_tested_setting(key)) {
    in.fault(Lint::kWrongType, wrong_kind_error(in, key, "a key must be a string"), node,
             dict.type.doubts | key.type.doubts);
  }
  const Value entries = dict.type.literal;
  const Value name = key.type.literal;
  if (!entries.is(Tag::kDict) || !name.is(Tag::kString) ||
      entries.as_dict().find(name.as_string()) != nullptr || is_tested_setting(dict) ||
      is_tested_setting(key)) {
    return;
  }
  in.fault(Lint::kInvalidExpression,
           Diagnostic::error(Fault::kNoSuchKey, in.span(key),
                             fmt::format("the dict has no key {}", describe(name)))
               .with_search_for_help(
                   [=] { return did_you_mean(name.as_string(), entries.as_dict().keys()); }),
           node, node.type.doubts);
}

void check_cast(Inspection& in, const TypedNode& node) {
  const auto& cast = node.as<CastNode>();
  if (node.operands.size() > cast.positional + cast.keywords.size()) return;
  if (cast.positional != 1 || !cast.keywords.empty()) {
    in.fault(Lint::kWrongCall,
             Diagnostic::error(Fault::kValue, in.span(node),
                               "a cast takes exactly one argument, with no name"),
             node);
    return;
  }
  const TypedNode& value = node.operand(0);
  if (value.type.literal.is_ready() && !is_tested_setting(value)) {
    if (auto failure = in.literals.cast_failure(cast.target, value.type.literal)) {
      in.fault(Lint::kWrongType, Diagnostic::error(Fault::kValue, in.span(value), *failure), node,
               value.type.doubts);
    }
  } else if (node.type.is(kind::kInt | kind::kFloat)) {
    require_kinds(in, value, kind::kNumber | kind::kString,
                  "a cast to a number needs a number or a string");
  }
}

}  // namespace floe
