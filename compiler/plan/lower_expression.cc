#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "compiler/plan/constant.h"
#include "compiler/plan/lowering.h"

namespace floe {
namespace {

// A constraint is checked on the spot, so it may only compute on `self`.
bool is_allowed_in_constraint(Op op) {
  switch (op) {
    case Op::kAttribute:
    case Op::kSubscript:
    case Op::kInterpolate:
    case Op::kLookup:
    case Op::kRelationLookup:
    case Op::kConstruct:
      return false;
    default:
      return true;
  }
}

}  // namespace

const Node* Lowering::lower(const ast::Expression& expression, Scope& scope,
                            const Destination* destination) {
  if (const auto value = fold_constant(expression, constants_, diagnostics_)) {
    return make_constant(*value, expression.span);
  }
  const Context context{expression.span, scope, destination};
  const Node* node = std::visit(
      [&](const auto& syntax) -> const Node* {
        if constexpr (requires { this->lower(syntax, context); }) {
          return this->lower(syntax, context);
        } else {
          return nullptr;  // A literal, which was folded above.
        }
      },
      expression.node);
  if (scope.is_in_constraint && (!is_allowed_in_constraint(node->op) ||
                                 std::holds_alternative<ast::IsDefined>(expression.node))) {
    return make_invalid(Diagnostic::error(Fault::kNotInConstraint, expression.span,
                                          "a typedef's constraint cannot evaluate this")
                            .with_help("use only `self`, literals, operators and plugins"));
  }
  return node;
}

const Node* Lowering::lower(const ast::Error& /*error*/, const Context& context) {
  return make_error(context.span);
}

const Node* Lowering::lower(const ast::Regex& regex, const Context& context) {
  const Node* self = lower_name("self", context.span, context.scope);
  auto compiled = Regex::compile(regex.pattern, constants_.limits().regex_steps);
  if (!compiled.ok()) {
    diagnostics_.error(Fault::kSyntax, context.span, "invalid regular expression")
        .with_label(std::string(compiled.status().message()));
    return self;
  }
  auto* node = make<MatchNode>(Op::kMatch, context.span, {self});
  node->regex = program_.regexes.emplace_back(*std::move(compiled)).get();
  return node;
}

const Node* Lowering::lower(const ast::Interpolation& text, const Context& context) {
  Nodes operands;
  std::vector<InterpolateNode::Part> parts;
  for (const ast::Interpolation::Part& part : text.parts) {
    parts.push_back({part.text, part.value != nullptr, part.spec != nullptr, part.conversion});
    for (const ast::ExpressionPtr operand : {part.value, part.spec}) {
      if (operand != nullptr) {
        operands.push_back(lower(*operand, context.scope));
      }
    }
  }
  auto* node = make<InterpolateNode>(Op::kInterpolate, context.span, operands);
  node->parts = copy_to_arena(parts);
  node->is_f_string = text.is_f_string;
  return node;
}

const Node* Lowering::lower(const ast::Malformed& malformed, const Context& context) {
  return make_invalid(
      Diagnostic::error(Fault::kValue, context.span, std::string(malformed.message)));
}

const Node* Lowering::lower(const ast::Variable& variable, const Context& context) {
  const Namespace& space = *context.scope.space;
  if (is_qualified(variable.name.text) && space.qualifier_of(variable.name.text) == nullptr) {
    symbols_.report_not_imported(space, variable.name, Fault::kNotFound);
    if (program_.tolerates_errors && !context.scope.is_in_constraint) {
      return make_error(context.span);
    }
  }
  return lower_name(variable.name.text, context.span, context.scope);
}

const Node* Lowering::lower_name(std::string_view path, Span span, const Scope& scope) {
  if (scope.is_in_constraint) {
    constraint_reads_.insert(path);
  }
  if (const Place local = find_in_blocks(scope, path); local.variable != nullptr) {
    VariableNode* variable = make_variable(local, span);
    variable->op = local.variable->assignments.empty() ? Op::kElement : variable->op;
    return variable;
  }
  if (scope.is_in_constraint) {
    return make_invalid(
        Diagnostic::error(
            Fault::kNotFound, span,
            fmt::format("a typedef's constraint can read only `self`, not `{}`", path))
            .about(path));
  }
  const auto own_attribute = [&] {
    read_names_.push_back(program_.schema.name_id(path));
    return make_attribute(Op::kOwn, {path, span}, span, {});
  };
  if (scope.entity != nullptr && path == "self") {
    return make(Op::kSelf, span);
  }
  if (scope.entity != nullptr && program_.schema.find(*scope.entity, path) != nullptr) {
    return own_attribute();
  }

  const Place global = find_global(scope, path);
  const Node* outer =
      global.variable != nullptr ? make_variable(global, span) : lower_undefined(path, span, scope);
  // The instance may be of a descendant that has such an attribute.
  if (scope.entity != nullptr && program_.schema.name_id(path) != NameId::kUnknown) {
    Node* either = make_attribute(Op::kSelfOr, {path, span}, span, {own_attribute(), outer});
    either->strict = 0;
    return either;
  }
  return outer;
}

Place Lowering::find_global(const Scope& scope, std::string_view path) {
  const Namespace* home = is_qualified(path) ? scope.space->qualifier_of(path) : nullptr;
  if (home != nullptr && home != scope.space) {
    program_.namespaces[home->number].is_read_elsewhere = true;
  }
  return find_at_top_level(scope, path);
}

const Node* Lowering::lower_undefined(std::string_view path, Span span, const Scope& scope) {
  const bool may_be_own =
      scope.is_partial || (scope.entity != nullptr && scope.entity->has_unknown_ancestor);
  if ((may_be_own && !is_qualified(path)) || program_.may_hide(*scope.space, path)) {
    return make_error(span);
  }
  auto* node = make<UndefinedNode>(Op::kUndefined, span);
  node->name = path;
  node->scope = &scope;
  return node;
}

const Node* Lowering::lower(const ast::Attribute& attribute, const Context& context) {
  const Node* object = lower(*attribute.object, context.scope);
  read_names_.push_back(program_.schema.name_id(attribute.name.text));
  // Every instance is its own attribute `self`.
  return attribute.name.text == "self"
             ? make(Op::kItself, context.span, {object})
             : make_attribute(Op::kAttribute, attribute.name, context.span, {object});
}

const Node* Lowering::lower(const ast::List& list, const Context& context) {
  Nodes items;
  for (const ast::ExpressionPtr item : list.items) {
    items.push_back(lower(*item, context.scope, context.destination));
  }
  return make(Op::kList, context.span, items);
}

const Node* Lowering::lower(const ast::Dict& dict, const Context& context) {
  Nodes values;
  std::vector<Value> keys;
  for (const ast::Dict::Entry& entry : dict.entries) {
    keys.push_back(constants_.string(entry.key.text));
    values.push_back(lower(*entry.value, context.scope));
  }
  auto* node = make<DictNode>(Op::kDict, context.span, values);
  node->keys = copy_to_arena(keys);
  return node;
}

const Node* Lowering::lower(const ast::Subscript& subscript, const Context& context) {
  return make(Op::kSubscript, context.span,
              {lower(*subscript.dict, context.scope), lower(*subscript.key, context.scope)});
}

template <typename T>
T* Lowering::lower_arguments(Op op, const ast::Arguments& arguments, const Context& context,
                             Nodes operands) {
  for (const ast::ExpressionPtr argument : arguments.positional) {
    operands.push_back(lower(*argument, context.scope));
  }
  const size_t positional = operands.size();
  std::vector<std::string_view> keywords;
  for (const ast::Arguments::Keyword& keyword : arguments.keywords) {
    keywords.emplace_back(keyword.name.text);
    operands.push_back(lower(*keyword.value, context.scope));
  }
  for (const ast::ExpressionPtr spread : arguments.spreads) {
    operands.push_back(lower(*spread, context.scope));
  }
  T* node = make_with_result<T>(op, context, operands);
  node->positional = positional;
  node->arguments = &arguments;
  node->keywords = copy_to_arena(keywords);
  return node;
}

const Node* Lowering::lower(const ast::Call& call, const Context& context) {
  const Symbol* built_in = Symbols::find_built_in(call.function.text);
  const auto* base = built_in == nullptr ? nullptr : std::get_if<Type::Base>(&built_in->meaning);
  if (base != nullptr && *base != Type::Base::kList) {
    symbols_.require(*context.scope.space, call.function, "a cast");  // It warns of `number`.
    auto* node = lower_arguments<CastNode>(Op::kCast, *call.arguments, context);
    node->target = *base;
    return node;
  }
  const size_t number = program_.calls.size();
  program_.calls.emplace_back();  // It comes before the calls in its arguments.
  auto* node = lower_arguments<CallNode>(Op::kCall, *call.arguments, context);
  node->number = number;
  node->function = &call.function;
  node->scope = &context.scope;
  program_.calls[number] = node;
  return node;
}

const Node* Lowering::lower(const ast::Lookup& lookup, const Context& context) {
  auto* node = lower_arguments<LookupNode>(Op::kLookup, *lookup.arguments, context);
  node->entity_name = &lookup.entity;
  node->entity = symbols_.require_entity(*context.scope.space, lookup.entity);
  if (node->entity != nullptr) {
    program_.schema.lay_out(*node->entity);
  }
  return node;
}

const Node* Lowering::lower(const ast::RelationLookup& lookup, const Context& context) {
  auto* node = lower_arguments<LookupNode>(Op::kRelationLookup, *lookup.arguments, context,
                                           {lower(*lookup.object, context.scope)});
  node->relation = make_attribute(Op::kAttribute, *lookup.relation, lookup.relation->span, {});
  searched_relations_.insert(node->relation->name_id);
  return node;
}

const Node* Lowering::lower(const ast::Chain& chain, const Context& context) {
  const ast::Operator first = chain.links.front().op;
  if (first == ast::Operator::kAnd || first == ast::Operator::kOr) {
    return lower_logic(chain, context);
  }
  Nodes terms = {lower(*chain.first, context.scope)};
  std::vector<ChainNode::Link> links;
  for (const ast::Chain::Link& link : chain.links) {
    terms.push_back(lower(*link.operand, context.scope));
    links.push_back({link.op, program_.add_site(link.span)});
  }
  auto* node = make<ChainNode>(Op::kChain, context.span, terms);
  node->links = copy_to_arena(links);
  return node;
}

const Node* Lowering::lower_logic(const ast::Chain& chain, const Context& context) {
  const Op op = chain.links.front().op == ast::Operator::kAnd ? Op::kAnd : Op::kOr;
  Nodes terms = {lower(*chain.first, context.scope)};
  for (const ast::Chain::Link& link : chain.links) {
    terms.push_back(lower(*link.operand, context.scope));
  }
  Node* node = make_with_result(op, context, terms);
  node->strict = 1;
  return node;
}

const Node* Lowering::lower(const ast::Not& negation, const Context& context) {
  return make(Op::kNot, context.span, {lower(*negation.operand, context.scope)});
}

const Node* Lowering::lower(const ast::IsDefined& test, const Context& context) {
  const Node* operand = lower(*test.operand, context.scope);
  const Context place{program_.span(operand->site), context.scope, nullptr};
  return operand->op == Op::kSubscript ? lower_has_entry(*operand, place)
                                       : make_with_result(Op::kIsDefined, place, {operand});
}

// `d[k] is defined` means `k in d and d[k] != null and d[k] != []`. The terms run one after
// another, so they can share nodes.
const Node* Lowering::lower_has_entry(const Node& subscript, const Context& context) {
  const auto compare = [&](const Node* left, ast::Operator op, const Node* right) {
    auto* term = make<ChainNode>(Op::kChain, subscript.site, {left, right});
    term->links = copy_to_arena(std::vector<ChainNode::Link>{{op, subscript.site}});
    return term;
  };
  const auto differs_from = [&](Value value) {
    return compare(&subscript, ast::Operator::kNotEqual, make_constant(value, context.span));
  };
  Node* all =
      make_with_result(Op::kAnd, context,
                       {compare(&subscript.operand(1), ast::Operator::kIn, &subscript.operand(0)),
                        differs_from(Value::null()), differs_from(constants_.list({}))});
  all->strict = 1;
  return all;
}

const Node* Lowering::lower(const ast::Conditional& conditional, const Context& context) {
  Node* node =
      make_with_result(Op::kConditional, context,
                       {lower(*conditional.condition, context.scope),
                        lower(*conditional.then, context.scope, context.destination),
                        lower(*conditional.otherwise, context.scope, context.destination)});
  node->strict = 1;
  return node;
}

// The elements are flattened into the result, so one that its guard drops is just an empty list.
const Node* Lowering::lower(const ast::Comprehension& comprehension, const Context& context) {
  auto* node = make_with_result<LoopNode>(Op::kComprehension, context);
  Scope& inner = open_scope(Scope::Kind::kLoop, context.scope, &node->frame_size);
  node->scope = &inner;
  declare(inner, *comprehension.variable);
  const Node* value = lower(*comprehension.value, inner, context.destination);
  auto* item = make<VariableNode>(Op::kLocal, value->site);
  Node* element = make(Op::kItemOr, value->site, {value, item});
  element->strict = 0;
  if (comprehension.guard != nullptr) {
    const Node* nothing = make_constant(constants_.list({}), context.span);
    element = make_with_result(Op::kConditional, {context.span, inner, nullptr},
                               {lower(*comprehension.guard, inner), element, nothing});
    element->strict = 1;
  }
  node->operands = copy_to_arena(Nodes{lower(*comprehension.iterable, context.scope), element});
  node->strict = 1;
  return node;
}

const Node* Lowering::make_constant(Value value, Span span) {
  auto* node = make<ConstantNode>(Op::kConstant, span);
  node->value = value;
  return node;
}

VariableNode* Lowering::make_variable(const Place& place, Span span) {
  auto* node = make<VariableNode>(place.is_global ? Op::kGlobal : Op::kLocal, span);
  node->hops = place.hops;
  node->slot = place.variable->slot;
  return node;
}

AttributeNode* Lowering::make_attribute(Op op, const ast::Name& name, Span span,
                                        const Nodes& operands) {
  auto* node = make<AttributeNode>(op, span, operands);
  node->name = name.text;
  node->name_span = name.span;
  node->name_id = program_.schema.name_id(name.text);
  return node;
}

const Node* Lowering::make_error(Span span, const Nodes& parts) {
  Node* node = make(Op::kError, span, parts);
  node->strict = 0;
  return node;
}

const Node* Lowering::make_invalid(Diagnostic error) {
  auto* node = make<InvalidNode>(Op::kInvalid, error.span);
  node->error = &program_.latent_errors.emplace_back(std::move(error));
  return node;
}

}  // namespace floe
