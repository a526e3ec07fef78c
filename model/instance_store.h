#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "model/index_table.h"
#include "model/instance.h"
#include "model/schema.h"
#include "model/type_check.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe {

// Why a write was refused. It may have been the write to the other end of a relation.
struct Rejection {
  enum class Reason : uint8_t {
    kWrongType,
    kSetTwice,
    kFull,      // The relation is at its upper bound.
    kClosed,    // The relation was set to null.
    kNotEmpty,  // Null, for a relation that has members.
  };

  Reason reason;
  Instance* instance;
  const Field* field;
  Value value;
  Mismatch mismatch = {};  // For kWrongType.
};

// A member that came to a list after it was frozen.
struct LateMember {
  Instance* instance = nullptr;
  Value member;
  Site site{};
};

// Hears of each new member of a list that has listeners, before the other end is set.
class MemberObserver {
 public:
  virtual void on_member(Members& list, Value member) = 0;

 protected:
  ~MemberObserver() = default;
};

// The instances of one attempt. It keeps attributes to their types, both ends of each relation in
// step, and the scheduler told of every change that a reader may care about.
class InstanceStore {
 public:
  // All must outlive it. `is_read` says, by relation, whether anything is known to read its lists.
  // The scheduler hears every write to those, to learn from, and of the others only on demand.
  InstanceStore(const Schema& schema, const std::vector<bool>& is_read, ValueArena& values,
                Scheduler& scheduler, Constraints& constraints, MemberObserver& member_observer);

  Instance& create(const Entity& entity, const Instance* creator, Identity identity, Site site);

  // `instance.field = value`. For a many-valued relation, that adds a member or a list of them.
  std::optional<Rejection> assign(Instance& instance, const Field& field, Value value, Site site);
  // Adds one member to a relation of any shape. A repeat changes nothing.
  std::optional<Rejection> link(Instance& instance, const Field& field, Value member, Site site);

  // Whether the list can do without a promise that ends before the next freeze.
  [[nodiscard]] static bool is_unnoticed(const Instance& instance, const Field& field) {
    const Value slot = instance.slot(field.slot);
    return field.attribute->lower == 0 &&
           (!slot.is(Value::Tag::kMembers) || slot.as_members().variable == kUntracked);
  }

  // The members of an optional or many-valued relation. The first call makes it known to the
  // scheduler.
  Members& members(Instance& instance, const Field& field) {
    const Value slot = instance.slot(field.slot);
    return slot.is(Value::Tag::kMembers) && slot.as_members().variable != kUntracked
               ? slot.as_members()
               : track(instance, field);
  }

  IndexTable::Entry& entry(const Index& index, std::span<const Value> key, uint64_t hash) {
    return indexes_[index.id].entry(key, hash, values_.arena());
  }

  [[nodiscard]] const std::vector<Instance*>& instances() const { return instances_; }
  // Whether every attribute is set, and every relation has reached its lower bound.
  [[nodiscard]] bool is_complete() const { return open_fields_ == 0; }
  // The first one of a relation. It has no instance if none came late.
  [[nodiscard]] LateMember late_member(RelationId relation) const {
    const auto found = late_members_.find(relation);
    return found == late_members_.end() ? LateMember() : found->second;
  }
  // What it holds outside the arena.
  [[nodiscard]] size_t memory_bytes() const;

 private:
  // A list that nothing reads has this for its variable, and no Members at all until its second
  // member: the first lies in the slot itself.
  static constexpr auto kUntracked = static_cast<VariableId>(UINT32_MAX);

  enum class Outcome : uint8_t { kWritten, kRepeat, kSetTwice, kFull, kClosed };

  Members& expand(Value& slot);
  Members& track(Instance& instance, const Field& field);
  std::optional<Rejection> clear(Instance& instance, const Field& field, Site site);
  std::optional<Rejection> check(Instance& instance, const Field& field, Value value);
  template <typename Meanwhile>
  Outcome write(Instance& instance, const Field& field, Value value, Site site,
                Meanwhile meanwhile);
  template <typename Meanwhile>
  Outcome add_member(Instance& instance, const Field& field, Value member, Site site,
                     Meanwhile meanwhile);
  std::optional<Rejection> link_back(Instance& other, const Attribute& relation, Value self,
                                     Site site);
  bool contains(Members& members, Value member);
  const Field& inverse_field(const Attribute& relation, const Entity& other);
  static std::optional<Rejection> reject(Outcome outcome, Instance& instance, const Field& field,
                                         Value value);

  const std::vector<bool>& is_read_;
  ValueArena& values_;
  Scheduler& scheduler_;
  Constraints& constraints_;
  MemberObserver& member_observer_;
  std::vector<Instance*> instances_;
  std::vector<uint32_t> required_fields_;  // By entity: those that need a value or a member.
  uint64_t open_fields_ = 0;
  std::vector<IndexTable> indexes_;
  absl::flat_hash_set<std::pair<const Members*, uint64_t>> long_list_members_;
  absl::flat_hash_set<std::pair<const Attribute*, uint64_t>> checked_;  // Long values that fit.
  absl::flat_hash_map<RelationId, LateMember> late_members_;
  // By relation: where its other end lay in the entity that it last linked to.
  std::vector<std::pair<const Entity*, const Field*>> last_inverse_;
};

}  // namespace floe
