#pragma once

#include <absl/container/flat_hash_map.h>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/schema.h"
#include "model/snapshot.h"
#include "model/value_arena.h"

namespace floe {

// A model that was read from a file. Its types are only what its instances show of them. An entity
// must have all its fields before its first instance.
class StoredModel {
 public:
  // Only those on nesting and integers apply.
  explicit StoredModel(const Limits& limits);
  StoredModel(const StoredModel&) = delete;
  StoredModel& operator=(const StoredModel&) = delete;
  ~StoredModel();

  [[nodiscard]] Snapshot snapshot() const { return {instances_, {{"", variables_}}, {}}; }
  [[nodiscard]] ValueArena& values() { return values_; }

  // Each adds one unless it is there. Names must lie in values().
  Entity& entity(std::string_view name);
  const Field& field(Entity& entity, std::string_view name, bool is_relation);
  // Does nothing if the entity lacks one of the fields.
  void add_index(Entity& entity, std::span<const std::string_view> key);

  Instance& add_instance(const Entity& entity);
  void set_members(Instance& instance, const Field& field, std::span<const Value> members);
  void add_variable(std::string_view name, Value value) { variables_.push_back({name, value}); }
  // Adds an object of a plugin's own. `text` is empty if the file does not have it.
  Value add_object(std::string_view type, std::string_view text);

  // A dump of the first release has only the types of objects. To be compared with such a dump, a
  // model must forget the rest.
  [[nodiscard]] bool knows_its_objects() const;
  void forget_objects();
  // Gives each object another text, which must outlive the model.
  void rewrite_objects(const std::function<std::string_view(std::string_view)>& rewrite);

 private:
  struct Object;

  ValueArena values_;
  Schema schema_;
  absl::flat_hash_map<std::string_view, Entity*> entities_;
  std::vector<Instance*> instances_;
  std::vector<Snapshot::Variable> variables_;
  std::vector<std::unique_ptr<Object>> objects_;
};

}  // namespace floe
