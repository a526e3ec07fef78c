#include "compiler/check/index_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include "compiler/check/comparison_rules.h"
#include "compiler/check/setters.h"
#include "compiler/plan/errors.h"

namespace floe {
namespace {

// False if one of them names no attribute.
bool check_keys(Inspection& in, const TypedNode& lookup, const Entity& entity) {
  const auto& plan = lookup.as<LookupNode>();
  bool are_known = true;
  for (size_t i = 0; i < plan.keywords.size(); ++i) {
    const ast::Name& name = plan.arguments->keywords[i].name;
    const Attribute* key = in.types.hierarchy().find_exactly(entity, name.text);
    if (key != nullptr) {
      check_may_equal(in, ValueType::of(*key), lookup.operand(plan.positional + i));
    } else if (!in.program.may_hide(entity, name.text)) {
      in.fault(Lint::kUndefinedAttribute, no_attribute_error(entity, name.text, name.span), lookup);
    }
    are_known = are_known && key != nullptr;
  }
  return are_known;
}

}  // namespace

void check_lookup(Inspection& in, const TypedNode& lookup) {
  const auto& plan = lookup.as<LookupNode>();
  const Attribute* relation = lookup.attribute;
  if (relation != nullptr && relation->inverse == nullptr && !lookup.has_rivals &&
      !relation->type.is_unknown) {
    in.fault(Lint::kInvalidExpression,
             Diagnostic::error(
                 Fault::kType, plan.relation->name_span,
                 fmt::format("a lookup needs a relation with two ends, and `{}` is not one",
                             relation->full_name())),
             lookup);
    return;
  }
  const Entity* entity = lookup.type.entity;
  if (entity == nullptr || !check_keys(in, lookup, *entity) ||
      lookup.operands.size() != plan.positional + plan.keywords.size() ||
      entity->has_unknown_ancestor || in.program.definitions.has_lost_index) {
    return;
  }
  std::vector<std::string_view> keys(plan.keywords.begin(), plan.keywords.end());
  if (relation != nullptr) keys.emplace_back(relation->inverse->name);
  std::ranges::sort(keys);
  if (std::ranges::none_of(entity->indexes, [&](const Entity::IndexUse& use) {
        return use.index->attributes == keys;
      })) {
    in.fault(Lint::kInvalidExpression, no_index_error(*entity, keys, in.program, plan.site),
             lookup);
  }
}

void check_owner_gives_key(Inspection& in, const TypedNode& constructor) {
  const auto& plan = constructor.as<ConstructNode>();
  if (plan.owner_relation == nullptr || plan.spreads != 0 || !plan.strays.empty()) return;
  const Attribute* relation = destination_of(constructor);
  if (relation == nullptr || relation->type.is_unknown) return;
  for (const Entity::IndexUse& use : plan.entity->indexes) {
    for (const uint32_t slot : use.slots) {
      const Field* key = &plan.entity->fields[slot];
      if (key->default_value.is_ready() || std::ranges::count(plan.keys, key) != 0 ||
          (relation->inverse != nullptr && relation->inverse->name == key->attribute->name)) {
        continue;
      }
      in.fault(Lint::kMissingKey,
               missing_keys_error(*plan.entity, {&key, 1}, plan.syntax->entity.span), constructor);
      return;
    }
  }
}

}  // namespace floe
