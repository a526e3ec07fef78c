#include "model/schema.h"

#include <algorithm>
#include <array>
#include <ranges>

namespace floe {

std::string Type::name() const {
  static constexpr std::array kPrimitives = {"string", "int",  "float", "number",
                                             "bool",   "list", "dict"};
  std::string text;
  if (base == Base::kTypedef) {
    text = named->name;
  } else if (base == Base::kEntity) {
    text = entity->name;
  } else {
    text = kPrimitives[static_cast<size_t>(base)];
  }
  return text + (is_list ? "[]" : "") + (is_nullable ? "?" : "");
}

std::string Attribute::full_name() const { return owner->name + "." + name; }

const Field* Entity::find(std::string_view attribute) const {
  const auto found = slot_by_name.find(attribute);
  return found == slot_by_name.end() ? nullptr : &fields[found->second];
}

bool Entity::is_key(const Field& field) const {
  return std::ranges::any_of(
      indexes, [&](const IndexUse& use) { return std::ranges::count(use.slots, field.slot) != 0; });
}

std::vector<std::string_view> Entity::field_names() const {
  std::vector<std::string_view> names;
  names.reserve(fields.size());
  for (const Field& field : fields) {
    names.emplace_back(field.attribute->name);
  }
  return names;
}

void Schema::inherit_fields(Entity& entity, Inheritance rule) const {
  const auto place = [&](const Attribute* attribute) -> Field& {
    const auto [entry, is_new] = entity.slot_by_name.emplace(attribute->name, entity.fields.size());
    if (is_new) {
      entity.fields.push_back({.slot = entry->second, .default_value = {}});
    }
    Field& field = entity.fields[entry->second];
    field.attribute = attribute;
    return field;
  };

  entity.ancestry.resize(entities.size());
  for (const Entity* parent : std::views::reverse(entity.parents)) {
    for (const Field& inherited : parent->fields) {
      if (rule == Inheritance::kAncestry && entity.is_a(*inherited.attribute->owner)) {
        continue;  // A later parent brought it, or what overrides it.
      }
      Field& field = place(inherited.attribute);
      if (rule == Inheritance::kAncestry || inherited.default_value.is_ready()) {
        field.default_value = inherited.default_value;
      }
    }
    if (parent == entity.parents.back()) {
      entity.ancestry = parent->ancestry;
    } else {
      for (size_t id = 0; id < entities.size(); ++id) {
        entity.ancestry[id] = entity.ancestry[id] || parent->ancestry[id];
      }
    }
  }
  entity.ancestry[entity.id] = true;
  // Declaring an attribute again drops the inherited default.
  for (const Attribute* attribute : entity.attributes) {
    place(attribute).default_value = attribute->default_value;
  }
}

void Schema::inherit_indexes(Entity& entity) {
  const auto use = [&](const Index* index) {
    const auto covers = [&](const Entity::IndexUse& known) {
      return known.index->attributes == index->attributes &&
             index->owner->is_a(*known.index->owner);
    };
    if (std::ranges::any_of(entity.indexes, covers)) {
      return;
    }
    Entity::IndexUse& added = entity.indexes.emplace_back(Entity::IndexUse{index, {}});
    for (const std::string_view name : index->attributes) {
      added.slots.push_back(entity.find(name)->slot);
    }
  };
  for (const Entity* parent : entity.parents) {
    for (const Entity::IndexUse& inherited : parent->indexes) {
      use(inherited.index);
    }
  }
  std::ranges::for_each(entity.own_indexes, use);
}

}  // namespace floe
