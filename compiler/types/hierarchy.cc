#include "compiler/types/hierarchy.h"

namespace floe {
namespace {

bool is_root(const Entity& entity) { return entity.id == 0; }

bool have_same_type(const Attribute& left, const Attribute& right) {
  return left.type == right.type && left.shape == right.shape;
}

}  // namespace

Hierarchy::Member Hierarchy::find(const Entity& entity, std::string_view name) {
  const NameId id = schema_.name_id(name);
  if (id == NameId::kUnknown) return {};
  const Attribute* own = find_exactly(entity, name);
  if (own != nullptr && schema_.use_of(id).declarations == 1) return {own, false};
  const auto& members = family_of(entity).members;
  const auto found = members.find(name);
  if (found == members.end()) return {own, false};
  const Member& other = found->second;
  return own == nullptr ? other
                        : Member{own, other.has_rivals || !have_same_type(*own, *other.attribute)};
}

const Attribute* Hierarchy::find_exactly(const Entity& entity, std::string_view name) const {
  if (!entity.is_laid_out()) return schema_.find(entity, name);
  const Field* field = entity.find(name);
  return field == nullptr ? nullptr : field->attribute;
}

bool Hierarchy::overlap(const Entity& left, const Entity& right) {
  return is_root(left) || is_root(right) || left.descends_from(right) ||
         right.descends_from(left) || family_of(left).entities.contains(&right);
}

bool Hierarchy::is_declared(std::string_view name) const {
  return schema_.use_of(schema_.name_id(name)).declarations != 0;
}

const Hierarchy::Family& Hierarchy::family_of(const Entity& entity) {
  if (children_.empty()) {
    children_.resize(schema_.entities.size());
    for (const Entity& child : schema_.entities) {
      for (const Entity* parent : child.parents) children_[parent->id].push_back(&child);
    }
    steps_ += children_.size();
  }
  if (children_[entity.id].empty()) return no_family_;
  const auto [entry, is_new] = families_.try_emplace(&entity);
  Family& family = entry->second;
  if (!is_new) return family;

  std::vector<const Entity*> all = {&entity};
  family.entities.insert(&entity);
  const auto add = [&](const std::vector<const Entity*>& found) {
    for (const Entity* next : found) {
      if (family.entities.insert(next).second) all.push_back(next);
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t i = 0; i < all.size(); ++i) add(children_[all[i]->id]);
  for (size_t i = 1; i < all.size(); ++i) add(all[i]->parents);
  for (size_t i = 1; i < all.size(); ++i) {
    steps_ += 1 + all[i]->attributes.size();
    for (const Attribute* attribute : all[i]->attributes) {
      Member& member = family.members.try_emplace(attribute->name, Member{attribute}).first->second;
      member.has_rivals = member.has_rivals || !have_same_type(*member.attribute, *attribute);
    }
  }
  return family;
}

}  // namespace floe
