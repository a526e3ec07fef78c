#include "compiler/check/inspector.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/check/text_rules.h"
#include "compiler/plan/errors.h"
#include "model/operations/text.h"

namespace floe {
namespace {

using ast::Operator;
using Base = Type::Base;

bool mentions(std::string_view name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto word) { return name.find(word) != name.npos; });
}

// As a statement. A string is a comment there, and a lookup demands that its instance exists.
bool has_no_effect(const Node& node) {
  switch (node.op) {
    case Op::kConstant:
      return !node.as<ConstantNode>().value.is(Value::Tag::kString);
    case Op::kChain:
    case Op::kNot:
    case Op::kIsDefined:
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kOwn:
    case Op::kAttribute:
      return true;
    default:
      return false;
  }
}

}  // namespace

Inspector::Inspector(const Program& program, Findings& findings)
    : program_(program), findings_(findings), globals_(program.global_count) {}

void Inspector::inspect(const Body& body) {
  locals_.assign(body.frame_size, {});
  frames_ = {0};
  if (body.root->op == Op::kSelect) {
    condition(body.root->operand(0), {body.root->as<SelectNode>().scope});
  } else {
    block(*body.root, /*always_runs=*/body.entity == nullptr);
  }
}

void Inspector::inspect_default(const Attribute& attribute) {
  if (!attribute.default_value.is_ready()) return;
  if (auto error = rules_.write(attribute, {.literal = attribute.default_value},
                                program_.span(attribute.site))) {
    findings_.error(*std::move(error));
  }
}

void Inspector::block(const Node& node, bool always_runs) {
  if (node.operands.empty()) return;
  const Scope& scope = *node.as<BlockNode>().scope;
  const uint64_t earlier_templates = templates_;
  const auto inspect = [&](const Node* next) { statement(*next, {&scope, always_runs}); };
  if (scope.kind == Scope::Kind::kFile) {
    std::ranges::for_each(node.operands, inspect);
  } else {
    std::ranges::for_each(std::views::reverse(node.operands), inspect);
  }
  if (scope.entity != nullptr && templates_ == earlier_templates) find_locals_for_attributes(scope);
}

void Inspector::statement(const Node& node, Context context) {
  switch (node.op) {
    case Op::kIf: {
      const Node* arm = &node;
      for (; arm->op == Op::kIf; arm = &arm->operand(2), context = context.perhaps()) {
        condition(arm->operand(0), context);
        block(arm->operand(1), /*always_runs=*/false);
      }
      return block(*arm, /*always_runs=*/false);
    }
    case Op::kFor:
      loop(node.as<LoopNode>(), context);
      return;
    case Op::kAssignVariable: {
      const Expectation value = expression(node.operand(0), context);
      slot(*node.as<AssignNode>().target).value = value;
      return;
    }
    case Op::kAssignAttribute:
    case Op::kExtend:
      return assignment(node.as<AttributeNode>(), context);
    case Op::kConstant:
      break;
    default:
      expression(node, context);
  }
  if (has_no_effect(node)) {
    const bool compares =
        node.op == Op::kChain && node.as<ChainNode>().links.front().op == Operator::kEqual;
    findings_.warn(Lint::kNoEffect, span(node), "nothing uses this value")
        .with_help(compares ? "write `=` to assign" : "");
  }
}

void Inspector::assignment(const AttributeNode& node, Context context) {
  const Expectation owner = expression(node.operand(0), context);
  if (const Attribute* target = attribute(owner, node.name, node, context)) {
    write(*target, node.operand(1), context);
  } else {
    expression(node.operand(1), context);
  }
}

Expectation Inspector::loop(const LoopNode& node, Context context) {
  const Expectation source = expression(node.operand(0), context);
  if (source.type && source.entity() == nullptr && !is_list(*source.type)) {
    wrong_type(span(node.operand(0)), "a loop needs a list", *source.type);
  }
  frames_.push_back(locals_.size());
  locals_.resize(locals_.size() + node.frame_size);
  locals_[frames_.back()] = {source.item(), /*is_read=*/true};
  Expectation element;
  if (const Node& body = node.operand(1); node.op == Op::kFor) {
    block(body, /*always_runs=*/false);
  } else if (body.op == Op::kConditional) {  // A guard.
    condition(body.operand(0), {node.scope});
    element = expression(body.operand(1), {node.scope});
  } else {
    element = expression(body, {node.scope});
  }
  locals_.resize(frames_.back());
  frames_.pop_back();
  return Expectation::list_of({&element, 1});
}

void Inspector::find_locals_for_attributes(const Scope& scope) {
  for (const Scope::Variable& variable : scope.variables) {
    const Slot& local = locals_[frames_.back() + variable.slot];
    if (local.is_read) continue;
    const Attribute* meant = program_.schema.find(*scope.entity, variable.name);
    if (meant == nullptr || local.value.source == meant || rules_.write(*meant, local.value, {})) {
      continue;
    }
    findings_
        .warn(Lint::kLocalForAttribute, program_.span(variable.assignments.front()),
              fmt::format("this sets a local variable that nothing reads, and not `{}`",
                          meant->full_name()))
        .with_help(fmt::format("write `self.{}`", variable.name));
  }
}

Expectation Inspector::expression(const Node& node, Context context) {
  const Entity* self = context.scope->entity;
  const auto read = [&](const Expectation& owner, std::string_view name) {
    const Attribute* found = attribute(owner, name, node, context);
    return found == nullptr ? Expectation{} : Expectation::of(*found);
  };
  switch (node.op) {
    case Op::kConstant: {
      const Value value = node.as<ConstantNode>().value;
      if (value.weight() != 0 && !context.takes_pattern) {
        find_missing_f(span(node), *context.scope, program_.schema, findings_);
      }
      return {.literal = value};
    }
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement: {
      Slot& variable = slot(node.as<VariableNode>());
      variable.is_read = true;
      Expectation value = variable.value;
      value.literal = {};  // It is a setting: that it has no other value today is no mistake.
      return value;
    }
    case Op::kSelf:
      return Expectation::of(*self, /*is_exact=*/false);
    case Op::kOwn:
      return read(Expectation::of(*self, /*is_exact=*/false), node.as<AttributeNode>().name);
    case Op::kAttribute:
      return read(expression(node.operand(0), context), node.as<AttributeNode>().name);
    case Op::kSelfOr:
      return possibilities_.may_inherit(*self, node.as<AttributeNode>().name)
                 ? Expectation{}
                 : expression(node.operand(1), context);
    case Op::kItemOr:
    case Op::kItself:
      return expression(node.operand(0), context);
    case Op::kUndefined:
      fault(Lint::kUndefinedName, undefined_error(node.as<UndefinedNode>(), span(node)), context);
      return {};
    case Op::kInvalid:
      fault(Lint::kInvalidExpression, *node.as<InvalidNode>().error, context);
      return {};
    case Op::kInterpolate:
      if (!node.as<InterpolateNode>().is_f_string && !context.takes_pattern) {
        find_missing_f(span(node), *context.scope, program_.schema, findings_);
      }
      operands(node, 0, {context.scope, context.always_runs, /*takes_pattern=*/true});
      return Expectation::of(Base::kString);
    case Op::kChain:
      return chain(node.as<ChainNode>(), context);
    case Op::kConstruct:
      return construction(node.as<ConstructNode>(), context);
    case Op::kLookup:
    case Op::kRelationLookup:
      return lookup(node.as<LookupNode>(), context);
    case Op::kCall:
      call(node.as<CallNode>(), context);
      return {};
    case Op::kComprehension:
      return loop(node.as<LoopNode>(), context);
    case Op::kList: {
      std::vector<Expectation> items;
      for (const Node* item : node.operands) items.push_back(expression(*item, context));
      return Expectation::list_of(items);
    }
    case Op::kNot:
      condition(node.operand(0), context);
      return {};
    case Op::kAnd:
    case Op::kOr:
      condition(node.operand(0), context);
      // The terms of `d[k] is defined` share their site and their operands.
      if (node.operand(0).site == node.operand(1).site) return {};
      for (const Node* term : node.operands.subspan(1)) condition(*term, context.perhaps());
      return {};
    case Op::kConditional:
      condition(node.operand(0), context);
      operands(node, 1, context.perhaps());
      return {};
    default:
      operands(node, 0, context);
      return {};
  }
}

void Inspector::condition(const Node& node, Context context) {
  const Expectation value = expression(node, context);
  if (value.literal.is_ready() && !value.literal.is(Value::Tag::kBool)) {
    fault(Lint::kWrongType,
          Diagnostic::error(
              Fault::kValue, span(node),
              "a condition must be a bool, and this is " + describe_type(value.literal)),
          context);
  } else if (value.type && !is_bool(*value.type)) {
    wrong_type(span(node), "a condition must be a bool", *value.type)
        .with_help("compare it, or test it with `is defined`; `not a == b` means `(not a) == b`");
  }
}

void Inspector::operands(const Node& node, size_t first, Context context) {
  for (const Node* operand : node.operands.subspan(first)) expression(*operand, context);
}

Expectation Inspector::chain(const ChainNode& node, Context context) {
  Expectation left = expression(node.operand(0), context);
  for (size_t i = 1; i < node.operands.size(); ++i) {
    const Expectation right = expression(node.operand(i), context);
    comparison(node.links[i - 1].op, left, span(node.operand(0)), right, span(node.operand(i)));
    left = {};
  }
  return {};
}

void Inspector::comparison(Operator op, const Expectation& left, Span left_span,
                           const Expectation& right, Span right_span) {
  const auto test = [&](const Expectation& declared, const Expectation& other, Span place) {
    std::optional<Diagnostic> found = rules_.compare(declared, other, place);
    if (!found) return false;
    findings_.warn(Lint::kImpossibleComparison, *std::move(found));
    return true;
  };
  const bool orders = op >= Operator::kLess && op <= Operator::kGreaterOrEqual;
  const bool seeks = op == Operator::kIn || op == Operator::kNotIn;
  if (orders) {
    for (const auto& [term, place] : {std::pair(left, left_span), std::pair(right, right_span)}) {
      if ((term.type && !is_number(*term.type)) || term.literal.is(Value::Tag::kString)) {
        findings_.warn(Lint::kWrongType, place, "only numbers have an order, and this is none");
        break;
      }
    }
  } else if (seeks && right.literal.is(Value::Tag::kList)) {
    for (const Value item : right.literal.as_list()) test(left, {.literal = item}, right_span);
  } else if (seeks && right.type && is_scalar(*right.type)) {
    wrong_type(right_span, "`in` needs a list or a dict", *right.type);
  } else if (seeks) {
    test(right.item(), left, left_span);
  } else if ((op == Operator::kEqual || op == Operator::kNotEqual) &&
             !test(left, right, right_span)) {
    test(right, left, left_span);
  }
}

Expectation Inspector::construction(const ConstructNode& node, Context context) {
  const auto give = [&](const Field* field, const Node& value) {
    const bool is_default = value.site == field->attribute->site;
    if (!is_default) write(*field->attribute, value, context);
  };
  for (size_t i = 0; i < node.keys.size(); ++i) give(node.keys[i], node.operand(i));
  for (size_t i = 0; i < node.spreads; ++i) expression(node.operand(node.keys.size() + i), context);
  for (size_t i = 0; i < node.others.size(); ++i)
    give(node.others[i], node.operand(node.strict + i));
  // An index that it inherits may hold an instance of a descendant already.
  return Expectation::of(*node.entity, /*is_exact=*/node.entity->indexes.empty());
}

Expectation Inspector::lookup(const LookupNode& node, Context context) {
  Expectation found;
  if (node.op == Op::kLookup) {
    found = Expectation::of(*node.entity, /*is_exact=*/false);
  } else if (const Attribute* relation = attribute(expression(node.operand(0), context),
                                                   node.relation->name, node, context);
             relation != nullptr && relation->is_relation()) {
    found = Expectation::of(*relation->type.entity, /*is_exact=*/false);
  }
  bool has_all_keys = node.operands.size() == node.positional + node.keywords.size();
  for (size_t i = 0; i < node.keywords.size(); ++i) {
    const Attribute* key = attribute(found, node.keywords[i], node, context);
    const Node& value = node.operand(node.positional + i);
    const Expectation given = expression(value, context);
    has_all_keys = has_all_keys && key != nullptr;
    if (key == nullptr) continue;
    if (auto error = rules_.compare(Expectation::of(*key), given, span(value))) {
      findings_.warn(Lint::kImpossibleComparison, *std::move(error));
    }
  }
  const auto serves = [&](const Entity::IndexUse& use) {
    return std::ranges::is_permutation(use.index->attributes, node.keywords);
  };
  if (node.op == Op::kLookup && has_all_keys &&
      std::ranges::none_of(node.entity->indexes, serves)) {
    fault(Lint::kInvalidExpression,
          no_index_error(*node.entity, node.keywords, program_, node.site), context);
  }
  operands(node, node.positional + node.keywords.size(), context);
  return found;
}

void Inspector::call(const CallNode& node, Context context) {
  const std::string_view name = without_qualifier(node.function->text);
  const bool is_template = mentions(name, {"template", "jinja"});
  templates_ += is_template ? 1 : 0;
  context.takes_pattern = is_template || mentions(name, {"format", "render", "replace"});
  operands(node, 0, context);
}

const Attribute* Inspector::attribute(const Expectation& owner, std::string_view name,
                                      const Node& node, Context context) {
  const Entity* entity = owner.entity();
  if (entity == nullptr) {
    if (owner.type) {
      wrong_type(span(node), fmt::format("`.{}` needs one instance before it", name), *owner.type);
    }
    return nullptr;
  }
  if (const Attribute* found = program_.schema.find(*entity, name)) return found;
  const bool is_anything = entity->parents.empty();  // `std::Entity`.
  if (owner.is_exact || (!is_anything && !possibilities_.may_inherit(*entity, name))) {
    fault(Lint::kUndefinedAttribute, no_attribute_error(*entity, name, span(node)), context);
  }
  return nullptr;
}

void Inspector::write(const Attribute& attribute, const Node& value, Context context) {
  const Expectation expected = expression(value, context);
  if (auto error = rules_.write(attribute, expected, span(value))) {
    // Every type accepts an unknown, which anything but a literal may be.
    fault(Lint::kWrongType, *std::move(error),
          expected.literal.is_ready() ? context : context.perhaps());
  }
}

Diagnostic& Inspector::wrong_type(Span place, std::string_view need, const Type& found) {
  return findings_.warn(Lint::kWrongType, place,
                        fmt::format("{}, and this is of the type `{}`", need, found.name()));
}

void Inspector::fault(Lint lint, Diagnostic error, Context context) {
  context.always_runs ? findings_.error(std::move(error)) : findings_.warn(lint, std::move(error));
}

Inspector::Slot& Inspector::slot(const VariableNode& variable) {
  return variable.op == Op::kGlobal
             ? globals_[variable.slot]
             : locals_[frames_[frames_.size() - 1 - variable.hops] + variable.slot];
}

}  // namespace floe
