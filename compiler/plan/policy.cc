#include "compiler/plan/policy.h"

#include <fmt/core.h>

#include <utility>
#include <variant>
#include <vector>

#include "compiler/plan/errors.h"

namespace floe {
namespace {

const Attribute* require_relation(const std::string& entity_name, const std::string& name,
                                  Span span, const Program& program, Diagnostics& diagnostics) {
  const Symbol* symbol = program.find_symbol(entity_name);
  Entity* const* entity = symbol == nullptr ? nullptr : std::get_if<Entity*>(&symbol->meaning);
  if (entity == nullptr) {
    diagnostics
        .error(Fault::kPrecedenceRule, span, fmt::format("there is no entity `{}`", entity_name))
        .with_help("a rule needs the full name of an entity, such as `__config__::Host`");
    return nullptr;
  }
  const Attribute* found = program.schema.find(**entity, name);
  if (found == nullptr) {
    if (!program.may_hide(**entity, name)) {
      diagnostics.add(no_attribute_error(**entity, name, span, Fault::kPrecedenceRule));
    }
    return nullptr;
  }
  const Attribute& attribute = *found;
  if (attribute.type.is_unknown) {
    return nullptr;
  }
  if (!attribute.is_relation()) {
    diagnostics.error(Fault::kPrecedenceRule, span,
                      fmt::format("`{}` is not a relation", attribute.full_name()));
    return nullptr;
  }
  if (attribute.owner != *entity) {
    diagnostics
        .error(Fault::kPrecedenceRule, span,
               fmt::format("`{}` only inherits `{}`", entity_name, name))
        .with_help(fmt::format("write `{}`", attribute.full_name()));
    return nullptr;
  }
  return &attribute;
}

}  // namespace

void apply_policy(std::span<const PolicyRule> policy, Program& program, Diagnostics& diagnostics) {
  std::vector<PrecedenceRule> rules;
  for (const PolicyRule& rule : policy) {
    const Attribute* first =
        require_relation(rule.first_entity, rule.first_relation, rule.span, program, diagnostics);
    const Attribute* then =
        require_relation(rule.then_entity, rule.then_relation, rule.span, program, diagnostics);
    if (first != nullptr && then != nullptr) {
      rules.push_back({first->relation, then->relation});
    }
  }
  if (rules.size() != policy.size()) {
    return;
  }

  auto ranked = Precedence::from_rules(rules);
  if (const auto* cycle = std::get_if<PrecedenceCycle>(&ranked)) {
    Diagnostic& error =
        diagnostics.error(Fault::kPrecedenceCycle, policy[cycle->rules.front()].span,
                          "the rules of `relation_precedence_policy` form a cycle");
    for (const size_t index : std::span(cycle->rules).subspan(1)) {
      error.with_note("which goes on here", policy[index].span);
    }
    return;
  }
  program.precedence = std::get<Precedence>(std::move(ranked));
  for (const Entity& entity : program.schema.entities) {
    for (const Field& field : entity.fields) {
      if (field.attribute->is_delayed() &&
          program.precedence.precedes_another(field.attribute->relation)) {
        program.refinements[entity.id].ruled.push_back(&field);
      }
    }
  }
}

}  // namespace floe
