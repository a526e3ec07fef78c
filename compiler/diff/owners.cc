#include "compiler/diff/owners.h"

#include <algorithm>

namespace floe {
namespace {

// Whether a relation of the instance has `other` as its only member.
bool refers_only_to(const Instance& instance, Instance& other) {
  return std::ranges::any_of(instance.entity->fields, [&](const Field& field) {
    const std::span<const Value> members = instance.members(field.slot);
    return field.attribute->is_relation() && members.size() == 1 &&
           members.front().is_same(Value::of(&other));
  });
}

}  // namespace

Owners::Owners(const Snapshot& model)
    : owners_(model.instances.size()), reasons_(model.instances.size()) {
  for (Instance* holder : model.instances) {
    if (holder->creator != nullptr) {
      offer(*holder, {model.instances[holder->creator->id], ""}, Reason::kMade);
    }
    const bool has_index = !holder->entity->indexes.empty();
    for (const Field& field : holder->entity->fields) {
      if (!field.attribute->is_relation() || field.attribute->is_hidden()) continue;
      const std::span<const Value> members = holder->members(field.slot);
      for (const Value member : members) {
        if (!member.is(Value::Tag::kInstance)) continue;
        Instance& held = member.as_instance();
        if (!held.entity->indexes.empty()) {
          if (members.size() == 1) offer(*holder, {&held, ""}, Reason::kIsReferredTo);
          continue;
        }
        Reason reason = has_index ? Reason::kHoldsWithIndex : Reason::kHolds;
        if (has_index && refers_only_to(held, *holder)) reason = Reason::kIsOnlyHolder;
        if (held.creator == holder) reason = Reason::kMadeAndHolds;
        offer(held, {holder, field.attribute->name}, reason);
      }
    }
  }
}

void Owners::offer(const Instance& instance, Owner owner, Reason reason) {
  if (reason <= reasons_[instance.id]) return;
  reasons_[instance.id] = reason;
  owners_[instance.id] = owner;
}

}  // namespace floe
