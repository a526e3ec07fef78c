#pragma once

#include <cstdint>
#include <span>

#include "model/arena.h"
#include "model/schema.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe {

// An instance of an entity. Behind it lie a slot for each field, then where each was written.
struct Instance {
  static constexpr uint32_t kMarks = 30;

  const Entity* entity;
  const Instance* creator;  // Whose implementation made it. Null at the top level.
  Identity identity;
  uint32_t id;     // The order of creation.
  Site site;       // Its first constructor.
  uint32_t depth;  // The length of the chain of creators.
  uint32_t is_implemented : 1;
  uint32_t is_reference : 1;  // It stands for a reference to a dataclass.
  uint32_t marks : kMarks;    // The compiler's: which implementations have run.

  [[nodiscard]] Value& slot(uint32_t index) { return trailing<Value>(this)[index]; }
  [[nodiscard]] Value slot(uint32_t index) const { return trailing<const Value>(this)[index]; }
  [[nodiscard]] Site& written_at(uint32_t index) {
    return reinterpret_cast<Site*>(trailing<Value>(this) + entity->fields.size())[index];
  }

  // What a relation of any shape holds so far, in order of arrival. Each is an instance or unknown.
  [[nodiscard]] inline std::span<const Value> members(uint32_t index) const;
};

struct Listener;  // The compiler's.

// The state of an optional or many-valued relation, from the first time that it is touched.
struct Members {
  VariableId variable;
  uint32_t size;
  uint32_t newest;      // One more than the highest id of a member.
  uint32_t hashed;      // How many members the InstanceStore has in its set of those of long lists.
  Value* items;         // Grows by doubling. An old array stays readable.
  Value first;          // The array while one member fits, as it does in most relations.
  Value frozen;         // The members as a list, once a reader has asked for that.
  Listener* listeners;  // Null if nothing reads it gradually.

  [[nodiscard]] std::span<const Value> view() const { return {items, size}; }
};

std::span<const Value> Instance::members(uint32_t index) const {
  const Value* held = trailing<const Value>(this) + index;
  if (held->is(Value::Tag::kMembers)) {
    return held->as_members().view();
  }
  return {held, held->is_ready() ? 1U : 0U};
}

}  // namespace floe
