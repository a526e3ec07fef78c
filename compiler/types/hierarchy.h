#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/schema.h"

namespace floe {

// Answers what an instance may be, where only an ancestor of its entity is known. The first
// question about an entity visits its descendants, and later ones take constant time.
class Hierarchy {
 public:
  // What a name after a dot means.
  struct Member {
    const Attribute* attribute = nullptr;  // Null if no such instance has it.
    bool has_rivals = false;               // A descendant has it with another type.
  };

  explicit Hierarchy(const Schema& schema) : schema_(schema) {}

  // The entity's own or inherited attribute, or else that of a descendant.
  Member find(const Entity& entity, std::string_view name);
  // Null unless it is the entity's own or inherited.
  [[nodiscard]] const Attribute* find_exactly(const Entity& entity, std::string_view name) const;
  // Whether one instance can be of both entities.
  bool overlap(const Entity& left, const Entity& right);
  // Whether any entity declares an attribute of this name.
  [[nodiscard]] bool is_declared(std::string_view name) const;

  // The entities and attributes visited so far.
  [[nodiscard]] uint64_t steps() const { return steps_; }

 private:
  // An entity's descendants, with what they extend besides it.
  struct Family {
    absl::flat_hash_set<const Entity*> entities;
    absl::flat_hash_map<std::string_view, Member> members;
  };

  const Family& family_of(const Entity& entity);

  const Schema& schema_;
  std::vector<std::vector<const Entity*>> children_;  // By entity. Empty until it is needed.
  absl::node_hash_map<const Entity*, Family> families_;
  const Family no_family_{};
  uint64_t steps_ = 0;
};

}  // namespace floe
