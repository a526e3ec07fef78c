#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/plan/errors.h"
#include "compiler/plan/lowering.h"

namespace floe {

const Node* Lowering::lower(const ast::Construct& construct, const Context& context) {
  const Entity* entity = infer_entity(construct.entity, context);
  if (entity == nullptr) {
    return make_constant(Value::null(), context.span);
  }
  Scope& scope = context.scope;
  auto* node = make<ConstructNode>(Op::kConstruct, context.span);
  node->entity = entity;

  Nodes operands;
  Nodes other_operands;
  std::vector<const Field*> keys;
  std::vector<const Field*> others;
  std::vector<bool> is_given(entity->fields.size());
  for (const ast::Arguments::Keyword& argument : construct.arguments.keywords) {
    const Field* field = entity->find(argument.name.text);
    if (field == nullptr) {
      diagnostics_.add(no_attribute_error(*entity, argument.name.text, argument.name.span));
      return node;
    }
    is_given[field->slot] = true;
    if (entity->is_key(*field)) {
      keys.push_back(field);
      operands.push_back(lower(*argument.value, scope));
    } else {
      const Destination destination{.attribute = argument.name.text,
                                    .type = &field->attribute->type,
                                    .constructor = node,
                                    .constructor_scope = &scope};
      others.push_back(field);
      other_operands.push_back(lower(*argument.value, scope, &destination));
    }
  }
  for (const ast::ExpressionPtr spread : construct.arguments.spreads) {
    operands.push_back(lower(*spread, scope));
  }
  node->spreads = construct.arguments.spreads.size();

  std::vector<const Field*> default_keys;
  std::vector<const Field*> defaults;
  std::vector<const Field*> missing;
  for (const Field& field : entity->fields) {
    if (is_given[field.slot]) {
      continue;
    }
    if (field.default_value.is_ready()) {
      (entity->is_key(field) ? default_keys : defaults).push_back(&field);
    } else if (entity->is_key(field)) {
      missing.push_back(&field);
    }
  }
  // A `**` argument may bring any key, and the owner can bring one.
  if (node->spreads == 0 && missing.size() > (context.destination == nullptr ? 0 : 1)) {
    diagnostics_.add(missing_keys_error(*entity, missing, context.span));
  } else if (!missing.empty() && context.destination != nullptr) {
    node->owner_relation = lower_owner(*context.destination, context.span, scope);
    operands.push_back(&node->owner_relation->operand(0));
  }

  node->strict = operands.size();
  operands.insert(operands.end(), other_operands.begin(), other_operands.end());
  node->operands = keep(operands);
  node->keys = keep(keys);
  node->others = keep(others);
  node->default_keys = keep(default_keys);
  node->defaults = keep(defaults);
  return node;
}

// In a constructor's argument, a bare name may be any entity that the attribute accepts.
const Entity* Lowering::infer_entity(const ast::Name& name, const Context& context) {
  const Namespace& space = *context.scope.space;
  const Type* wanted = context.destination == nullptr ? nullptr : context.destination->type;
  if (wanted == nullptr || is_qualified(name.text) || wanted->entity == nullptr ||
      symbols_.find(space, name.text) != nullptr) {
    const Entity* entity = symbols_.require_entity(space, name);
    if (entity != nullptr && wanted != nullptr &&
        (wanted->entity == nullptr || !entity->is_a(*wanted->entity))) {
      diagnostics_.error(Fault::kType, context.span,
                         fmt::format("`{}` takes `{}`, not an instance of `{}`",
                                     context.destination->attribute, wanted->name(), entity->name));
    }
    return entity;
  }

  std::vector<const Entity*> candidates;
  for (const Entity& entity : program_.schema.entities) {
    if (entity.is_a(*wanted->entity) && without_qualifier(entity.name) == name.text) {
      candidates.push_back(&entity);
    }
  }
  if (candidates.empty()) {
    symbols_.report_missing(space, name, "an entity");
    return nullptr;
  }
  if (candidates.size() > 1) {
    Diagnostic& error =
        diagnostics_.error(Fault::kType, name.span, fmt::format("`{}` is ambiguous", name.text))
            .with_help("write its full name");
    for (const Entity* candidate : candidates) {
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
      {}, outer.self == nullptr ? (*home.frame_size)++ : outer.self->slot, {}};
  Place place{&hidden, home.is_global, 0};
  outer.self = make_variable(place, span);
  for (const Scope* inner = &scope; inner != &home; inner = inner->parent) {
    ++place.hops;
  }
  return make_attribute(Op::kAttribute, destination.attribute, span, {make_variable(place, span)});
}

}  // namespace floe
