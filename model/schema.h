#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "model/value.h"
#include "scheduler/ids.h"

namespace floe {

struct Entity;
struct Typedef;

// The name of an attribute, interned by a Schema. No entity declares kUnknown.
enum class NameId : uint32_t { kUnknown };

// The type of an attribute, or of a relation's members.
struct Type {
  enum class Base : uint8_t {
    kString,
    kInt,
    kFloat,
    kNumber,
    kBool,
    kList,
    kDict,
    kTypedef,
    kEntity
  };

  Base base = Base::kString;
  bool is_list = false;
  bool is_nullable = false;
  bool is_unknown = false;         // An error hides it, and the other members mean nothing.
  const Typedef* named = nullptr;  // For kTypedef.
  const Entity* entity = nullptr;  // For kEntity.

  bool operator==(const Type&) const = default;
  // As a model spells it, such as `std::port[]?`.
  [[nodiscard]] std::string name() const;
};

// A type with a constraint. The compiler keeps the constraint, under `id`.
struct Typedef {
  uint32_t id = 0;
  std::string name;  // With its namespace.
  Site site{};
  Type base;
};

// An attribute or one end of a relation, as an entity declares it.
struct Attribute {
  enum class Shape : uint8_t {
    kValue,     // No relation.
    kOne,       // [1]: written once.
    kOptional,  // [0:1]
    kMany,
  };

  std::string name;
  NameId name_id{};
  Site site{};
  const Entity* owner = nullptr;
  Type type;
  Value default_value;  // Unset if there is none.
  Shape shape = Shape::kValue;

  // Only a relation has these.
  RelationId relation{};
  uint32_t lower = 0;
  uint32_t upper = 0;
  const Attribute* inverse = nullptr;

  [[nodiscard]] bool is_relation() const { return shape != Shape::kValue; }
  // Whether the scheduler may have to freeze it.
  [[nodiscard]] bool is_delayed() const { return shape >= Shape::kOptional; }
  // `x.self` is always x, whatever its entity declares by that name.
  [[nodiscard]] bool is_hidden() const { return name == "self"; }
  // Such as `std::Host.os`.
  [[nodiscard]] std::string full_name() const;
};

// An attribute as an entity has it, declared or inherited. With several parents, one attribute has
// different slots in different entities.
struct Field {
  const Attribute* attribute = nullptr;
  uint32_t slot = 0;
  Value default_value;  // Unset if there is none.
};

// An entity's fields by name. Evaluation asks at every read and write, so it is a hash table that
// takes only a few instructions: open addressing, in a power of two that is at most half full.
class FieldTable {
 public:
  FieldTable() = default;
  // The fields must stay in place.
  explicit FieldTable(const std::vector<Field>& fields);

  // Null if there is none.
  [[nodiscard]] const Field* find(NameId name) const { return entries_[position(name)].field; }

 private:
  struct Entry {
    NameId name{};
    const Field* field = nullptr;
  };

  // The position of the name's entry, or else of the empty entry where it would go.
  [[nodiscard]] size_t position(NameId name) const {
    size_t index = (static_cast<uint64_t>(name) * 0x9E3779B97F4A7C15) >> shift_;
    while (entries_[index].name != name && entries_[index].field != nullptr) {
      index = (index + 1) & (entries_.size() - 1);
    }
    return index;
  }

  std::vector<Entry> entries_;
  uint32_t shift_ = 0;  // It leaves of a hash as many bits as an index has.
};

// Instances of `owner` and its descendants are unique in these attributes.
struct Index {
  uint32_t id = 0;
  Site site{};
  const Entity* owner = nullptr;
  std::vector<std::string_view> attributes;  // Sorted.
};

struct Entity {
  struct IndexUse {
    const Index* index;
    std::vector<uint32_t> slots;  // The slots of the index's attributes.
  };

  uint32_t id = 0;
  std::string name;  // With its namespace.
  Site site{};
  std::vector<const Entity*> parents;
  std::vector<const Attribute*> attributes;  // Only those it declares.
  std::vector<const Index*> own_indexes;
  // An error hides a parent of it or of an ancestor, so it may have any attribute and ancestor.
  bool has_unknown_ancestor = false;

  // Only if it declares many attributes.
  absl::flat_hash_map<std::string_view, const Attribute*> attribute_by_name;

  // Its layout, which Schema::lay_out() gives only to an entity that may have instances.
  uint32_t layout_number = UINT32_MAX;
  std::vector<bool> ancestry;  // By layout number: itself and all that it extends.
  std::vector<Field> fields;   // By slot.
  absl::flat_hash_map<std::string_view, uint32_t> slot_by_name;
  FieldTable field_table;
  std::vector<IndexUse> indexes;

  // Adds an attribute. If it declares one of that name already, gives that one instead.
  const Attribute* declare(const Attribute& attribute);
  // Null if it does not declare one of that name itself.
  [[nodiscard]] const Attribute* declared(std::string_view attribute) const;
  // Itself, then its ancestors, depth first.
  [[nodiscard]] std::vector<const Entity*> lineage() const;
  [[nodiscard]] bool descends_from(const Entity& other) const;
  [[nodiscard]] std::vector<std::string_view> attribute_names() const;

  // The rest needs its layout.
  [[nodiscard]] bool is_laid_out() const { return !ancestry.empty(); }
  // As descends_from(), in O(1).
  [[nodiscard]] bool is_a(const Entity& other) const {
    assert(is_laid_out());
    return other.layout_number < ancestry.size() && ancestry[other.layout_number];
  }
  // Null if it has no such attribute.
  [[nodiscard]] const Field* find(std::string_view attribute) const;
  // Whether it is part of an index.
  [[nodiscard]] bool is_key(const Field& field) const;
};

// Which declaration of an attribute wins, where an entity inherits several. The two differ when a
// later parent overrides what it shares with an earlier one.
enum class Inheritance : uint8_t {
  kFirstParent,  // What the first parent has, declared or inherited, as in inmanta-core 19.
  kAncestry,     // No ancestor beats its own descendant, as in inmanta-core 18.3 and 20.
};

// All the types of one compile. They stay in place as more are added.
struct Schema {
  std::deque<Typedef> typedefs;
  std::deque<Entity> entities;
  std::deque<Attribute> attributes;
  std::deque<Index> indexes;
  std::vector<const Attribute*> relations;  // By RelationId.

  // How entities use a name.
  struct NameUse {
    uint32_t declarations = 0;
    bool is_delayed = false;           // In any of them.
    bool has_rivals = false;           // Whether two values of that name differ in type.
    const Attribute* value = nullptr;  // The first that is no relation.
  };
  absl::flat_hash_map<std::string_view, NameId> name_ids;
  std::vector<NameUse> name_uses = {NameUse{}};  // By NameId.
  Inheritance inheritance = Inheritance::kFirstParent;
  uint32_t layouts = 0;

  // Gives the attribute its `name_id`, and counts its use of that name. Its type must be set.
  void intern_name(Attribute& attribute);
  [[nodiscard]] NameId name_id(std::string_view name) const;
  [[nodiscard]] const NameUse& use_of(NameId name) const {
    return name_uses[static_cast<uint32_t>(name)];
  }

  // The declaration that the entity has by this name, or null. It needs no layout.
  [[nodiscard]] const Attribute* find(const Entity& entity, std::string_view attribute) const;
  // Lays out the entity and its ancestors, once all attributes and indexes are declared.
  void lay_out(const Entity& entity);
};

}  // namespace floe
