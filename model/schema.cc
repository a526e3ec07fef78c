#include "model/schema.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <ranges>

namespace floe {
namespace {

constexpr size_t kMostScannedAttributes = 32;

// The wanted ancestors and the entity itself, each after all that it extends. A later parent's come
// before an earlier one's.
template <typename IsWanted>
std::vector<const Entity*> parents_first(const Entity& entity, IsWanted is_wanted) {
  std::vector<const Entity*> order;
  absl::flat_hash_set<const Entity*> met;
  std::vector<std::pair<const Entity*, size_t>> path = {{&entity, entity.parents.size()}};
  while (!path.empty()) {
    auto& [last, unvisited] = path.back();
    if (unvisited == 0) {
      order.push_back(last);
      path.pop_back();
    } else if (const Entity* parent = last->parents[--unvisited];
               is_wanted(*parent) && met.insert(parent).second) {
      path.emplace_back(parent, parent->parents.size());
    }
  }
  return order;
}

void inherit_fields(Entity& entity, Inheritance rule) {
  const auto place = [&](const Attribute* attribute) -> Field& {
    const auto [entry, is_new] = entity.slot_by_name.emplace(attribute->name, entity.fields.size());
    if (is_new) {
      entity.fields.push_back({.slot = entry->second, .default_value = {}});
    }
    Field& field = entity.fields[entry->second];
    field.attribute = attribute;
    return field;
  };

  entity.ancestry.resize(entity.layout_number + 1);
  for (const Entity* parent : std::views::reverse(entity.parents)) {
    for (const Field& inherited : parent->fields) {
      if (rule == Inheritance::kAncestry && entity.is_a(*inherited.attribute->owner)) {
        continue;  // A later parent brought it, or what overrides it.
      }
      Field& field = place(inherited.attribute);
      // A relation hides an attribute, but not its default.
      if ((rule == Inheritance::kAncestry && !inherited.attribute->is_relation()) ||
          inherited.default_value.is_ready()) {
        field.default_value = inherited.default_value;
      }
    }
    if (parent == entity.parents.back()) {
      entity.ancestry = parent->ancestry;
      entity.ancestry.resize(entity.layout_number + 1);
    } else {
      for (size_t number = 0; number < parent->ancestry.size(); ++number) {
        entity.ancestry[number] = entity.ancestry[number] || parent->ancestry[number];
      }
    }
  }
  entity.ancestry[entity.layout_number] = true;
  // Declaring an attribute again drops the inherited default.
  for (const Attribute* attribute : entity.attributes) {
    place(attribute).default_value = attribute->default_value;
  }
}

void inherit_indexes(Entity& entity) {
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

}  // namespace

std::string Type::name() const {
  static constexpr std::array kPrimitives = {"string", "int",  "float", "number",
                                             "bool",   "list", "dict"};
  std::string text;
  if (is_unknown) {
    text = "any";
  } else if (base == Base::kTypedef) {
    text = named->name;
  } else if (base == Base::kEntity) {
    text = entity->name;
  } else {
    text = kPrimitives[static_cast<size_t>(base)];
  }
  return text + (is_list ? "[]" : "") + (is_nullable ? "?" : "");
}

std::string Attribute::full_name() const { return owner->name + "." + name; }

FieldTable::FieldTable(const std::vector<Field>& fields)
    : entries_(std::bit_ceil(2 * fields.size() + 2)),
      shift_(std::countl_zero(entries_.size() - 1)) {
  for (const Field& field : fields) {
    const NameId name = field.attribute->name_id;
    entries_[position(name)] = {name, &field};
  }
}

const Field* Entity::find(std::string_view attribute) const {
  assert(is_laid_out());
  const auto found = slot_by_name.find(attribute);
  return found == slot_by_name.end() ? nullptr : &fields[found->second];
}

bool Entity::is_key(const Field& field) const {
  return std::ranges::any_of(
      indexes, [&](const IndexUse& use) { return std::ranges::count(use.slots, field.slot) != 0; });
}

const Attribute* Entity::declare(const Attribute& attribute) {
  if (const Attribute* earlier = declared(attribute.name)) {
    return earlier;
  }
  attributes.push_back(&attribute);
  if (attributes.size() > kMostScannedAttributes) {
    for (const Attribute* own : std::span(attributes).subspan(attribute_by_name.size())) {
      attribute_by_name.emplace(own->name, own);
    }
  }
  return &attribute;
}

const Attribute* Entity::declared(std::string_view attribute) const {
  if (attribute_by_name.empty()) {
    const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
    return found == attributes.end() ? nullptr : *found;
  }
  const auto found = attribute_by_name.find(attribute);
  return found == attribute_by_name.end() ? nullptr : found->second;
}

std::vector<const Entity*> Entity::lineage() const {
  std::vector<const Entity*> order;
  absl::flat_hash_set<const Entity*> met;
  for (std::vector<const Entity*> stack = {this}; !stack.empty();) {
    const Entity* next = stack.back();
    stack.pop_back();
    if (met.insert(next).second) {
      order.push_back(next);
      stack.insert(stack.end(), next->parents.rbegin(), next->parents.rend());
    }
  }
  return order;
}

bool Entity::descends_from(const Entity& other) const {
  const Entity* entity = this;
  while (entity != &other && !entity->is_laid_out() && entity->parents.size() == 1) {
    entity = entity->parents.front();
  }
  if (entity == &other) {
    return true;
  }
  return entity->is_laid_out() ? entity->is_a(other)
                               : std::ranges::count(entity->lineage(), &other) != 0;
}

std::vector<std::string_view> Entity::attribute_names() const {
  std::vector<std::string_view> names;
  for (const Entity* ancestor : lineage()) {
    for (const Attribute* attribute : ancestor->attributes) {
      names.emplace_back(attribute->name);
    }
  }
  return names;
}

void Schema::intern_name(Attribute& attribute) {
  const auto [entry, is_new] =
      name_ids.try_emplace(attribute.name, static_cast<NameId>(name_uses.size()));
  attribute.name_id = entry->second;
  NameUse& use =
      is_new ? name_uses.emplace_back() : name_uses[static_cast<uint32_t>(entry->second)];
  ++use.declarations;
  use.is_delayed = use.is_delayed || attribute.is_delayed();
  if (!attribute.is_relation()) {
    use.value = use.value == nullptr ? &attribute : use.value;
    use.has_rivals = use.has_rivals || use.value->type != attribute.type;
  }
}

NameId Schema::name_id(std::string_view name) const {
  const auto found = name_ids.find(name);
  return found == name_ids.end() ? NameId::kUnknown : found->second;
}

const Attribute* Schema::find(const Entity& entity, std::string_view attribute) const {
  const Entity* fork = &entity;
  for (; fork->parents.size() == 1; fork = fork->parents.front()) {
    if (const Attribute* own = fork->declared(attribute)) {
      return own;
    }
  }
  if (fork->parents.empty()) {
    return fork->declared(attribute);
  }
  std::vector<const Entity*> order;
  if (inheritance == Inheritance::kFirstParent) {
    order = fork->lineage();
  } else {
    order = parents_first(*fork, [](const Entity& /*ancestor*/) { return true; });
    std::ranges::reverse(order);
  }
  for (const Entity* ancestor : order) {
    if (const Attribute* own = ancestor->declared(attribute)) {
      return own;
    }
  }
  return nullptr;
}

void Schema::lay_out(const Entity& entity) {
  if (entity.is_laid_out()) {
    return;
  }
  for (const Entity* next : parents_first(entity, std::not_fn(&Entity::is_laid_out))) {
    Entity& ancestor = entities[next->id];
    ancestor.layout_number = layouts++;
    inherit_fields(ancestor, inheritance);
    ancestor.field_table = FieldTable(ancestor.fields);
    inherit_indexes(ancestor);
  }
}

}  // namespace floe
