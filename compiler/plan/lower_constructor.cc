#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/plan/errors.h"
#include "compiler/plan/lowering.h"

namespace floe {
namespace {

struct Argument {
  const Field* field;
  const Node* value;
};

// Attributes that have a default go first, as their entity orders them, and then the others as the
// text does.
void sort_arguments(std::vector<Argument>& arguments) {
  std::ranges::stable_sort(arguments, {}, [](const Argument& argument) {
    return argument.field->default_value.is_ready() ? argument.field->slot : UINT32_MAX;
  });
}

template <typename Nodes>
std::vector<const Field*> split(const std::vector<Argument>& arguments, Nodes& values) {
  std::vector<const Field*> fields;
  for (const auto [field, value] : arguments) {
    fields.push_back(field);
    values.push_back(value);
  }
  return fields;
}

}  // namespace

const Node* Lowering::lower(const ast::Construct& construct, const Context& context) {
  const Entity* entity = infer_entity(construct.entity, context);
  if (entity == nullptr) {
    return lower_unknown_entity(construct, context);
  }
  program_.schema.lay_out(*entity);
  Scope& scope = context.scope;
  auto* node = make_with_result<ConstructNode>(Op::kConstruct, context);
  node->entity = entity;
  node->syntax = &construct;

  std::vector<Argument> keys;
  std::vector<Argument> others;
  std::vector<const Field*> given;
  Nodes strays;
  std::vector<bool> is_given(entity->fields.size());
  for (const ast::Arguments::Keyword& argument : construct.arguments->keywords) {
    const Field* field = entity->find(argument.name.text);
    if (field == nullptr) {
      if (!program_.may_hide(*entity, argument.name.text)) {
        diagnostics_.add(
            no_attribute_error(*entity, argument.name.text, argument.name.span, Fault::kType));
      }
      if (!program_.tolerates_errors) {
        return node;
      }
      strays.push_back(lower_stray(argument, scope));
      continue;
    }
    given.push_back(field);
    is_given[field->slot] = true;
    const bool is_key = entity->is_key(*field);
    if (is_key) {
      keys.push_back({field, lower(*argument.value, scope)});
    } else {
      const Destination destination{.attribute = argument.name,
                                    .type = &field->attribute->type,
                                    .constructor = node,
                                    .constructor_scope = &scope};
      others.push_back({field, lower(*argument.value, scope, &destination)});
    }
    program_.writers.push_back(
        {(is_key ? keys : others).back().value->site, context.span, argument.name.text});
  }

  std::vector<const Field*> default_keys;
  std::vector<const Field*> missing;
  for (const Field& field : entity->fields) {
    if (is_given[field.slot]) {
      continue;
    }
    if (entity->is_key(field)) {
      (field.default_value.is_ready() ? default_keys : missing).push_back(&field);
    } else if (field.default_value.is_ready()) {
      others.push_back({&field, lower_default(field)});
      program_.default_sites.insert(node->site);
    }
  }

  Nodes operands;
  sort_arguments(keys);
  node->keys = copy_to_arena(split(keys, operands));
  for (const ast::ExpressionPtr spread : construct.arguments->spreads) {
    operands.push_back(lower(*spread, scope));
    program_.writers.push_back({operands.back()->site, context.span, {}});
  }
  node->spreads = construct.arguments->spreads.size();
  node->strays = copy_to_arena(strays);
  // A `**` argument or a misspelt one may bring any key, and the owner can bring one.
  if (node->spreads == 0 && strays.empty() &&
      missing.size() > (context.destination == nullptr ? 0 : 1)) {
    diagnostics_.add(missing_keys_error(*entity, missing, context.span));
  } else if (!missing.empty() && context.destination != nullptr &&
             (context.destination->owner != nullptr ||
              context.destination->constructor != nullptr)) {
    node->owner_relation = lower_owner(*context.destination, context.span, scope);
    operands.push_back(&node->owner_relation->operand(0));
  }
  node->strict = operands.size();
  sort_arguments(others);
  node->others = copy_to_arena(split(others, operands));
  node->operands = copy_to_arena(operands);
  node->default_keys = copy_to_arena(default_keys);
  node->given = copy_to_arena(given);
  return node;
}

const Node* Lowering::lower_unknown_entity(const ast::Construct& construct,
                                           const Context& context) {
  Nodes parts;
  if (program_.tolerates_errors) {
    for (const ast::Arguments::Keyword& argument : construct.arguments->keywords) {
      parts.push_back(lower_stray(argument, context.scope));
    }
    for (const ast::ExpressionPtr spread : construct.arguments->spreads) {
      parts.push_back(lower(*spread, context.scope));
    }
  }
  return make_error(context.span, parts);
}

// The value of an argument for which no attribute is known.
const Node* Lowering::lower_stray(const ast::Arguments::Keyword& argument, Scope& scope) {
  static constexpr Type kUnknownType{.is_unknown = true};
  const Destination destination{.attribute = argument.name, .type = &kUnknownType};
  return lower(*argument.value, scope, &destination);
}

const Node* Lowering::lower_default(const Field& field) {
  const Node*& known = defaults_[&field];
  if (known == nullptr) {
    auto* node = make<ConstantNode>(Op::kConstant, field.attribute->site);
    node->value = field.default_value;
    known = node;
  }
  return known;
}

// In a constructor's argument, a bare name may be any entity that the attribute accepts.
const Entity* Lowering::infer_entity(const ast::Name& name, const Context& context) {
  const Namespace& space = *context.scope.space;
  const Type* wanted = context.destination == nullptr ? nullptr : context.destination->type;
  if (wanted != nullptr && wanted->is_unknown) {
    const bool is_named = is_qualified(name.text) || symbols_.find(space, name.text) != nullptr;
    return is_named ? symbols_.require_entity(space, name) : nullptr;
  }
  if (wanted == nullptr || is_qualified(name.text) || wanted->entity == nullptr ||
      symbols_.find(space, name.text) != nullptr) {
    const Entity* entity = symbols_.require_entity(space, name);
    if (entity != nullptr && wanted != nullptr &&
        (wanted->entity == nullptr ||
         !(entity->has_unknown_ancestor || entity->descends_from(*wanted->entity)))) {
      diagnostics_.error(
          Fault::kType, context.span,
          fmt::format("`{}` takes `{}`, not an instance of `{}`",
                      context.destination->attribute.text, wanted->name(), entity->name));
    }
    return entity;
  }

  if (entities_by_bare_name_.empty()) {
    entities_by_bare_name_.reserve(program_.schema.entities.size());
    for (const Entity& entity : program_.schema.entities) {
      entities_by_bare_name_[without_qualifier(entity.name)].push_back(&entity);
    }
  }
  absl::InlinedVector<const Entity*, 1> candidates;
  std::ranges::copy_if(
      entities_by_bare_name_[name.text], std::back_inserter(candidates),
      [&](const Entity* entity) { return entity->descends_from(*wanted->entity); });
  if (candidates.empty()) {
    if (std::ranges::none_of(entities_by_bare_name_[name.text], &Entity::has_unknown_ancestor)) {
      symbols_.report_missing(space, name, "an entity");
    }
    return nullptr;
  }
  if (candidates.size() > 1) {
    Diagnostic& error =
        diagnostics_
            .error(Fault::kAmbiguousType, name.span, fmt::format("`{}` is ambiguous", name.text))
            .about(name.text)
            .with_help("write its full name");
    for (const Entity* candidate : candidates) {
      error.details().types.push_back(candidate->name);
      error.with_note(fmt::format("it may be `{}`", candidate->name),
                      program_.span(candidate->site));
    }
  }
  return candidates.front();
}

const AttributeNode* Lowering::lower_owner(const Destination& destination, Span span,
                                           Scope& scope) {
  if (destination.constructor == nullptr) {
    return make_attribute(Op::kAttribute, destination.attribute, span,
                          {lower(*destination.owner, scope)});
  }
  // The outer constructor leaves its instance in a variable that has no name.
  const Scope& home = *destination.constructor_scope;
  ConstructNode& outer = *destination.constructor;
  const Scope::Variable hidden{
      {}, outer.self == nullptr ? (*home.frame_size)++ : outer.self->slot, {}, {}};
  Place place{&hidden, home.is_global, 0};
  outer.self = make_variable(place, span);
  for (const Scope* inner = &scope; inner != &home; inner = inner->parent) {
    ++place.hops;
  }
  return make_attribute(Op::kAttribute, destination.attribute, span, {make_variable(place, span)});
}

}  // namespace floe
