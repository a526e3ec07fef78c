#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/compare/fingerprint.h"
#include "model/snapshot.h"

namespace floe {

enum Side : uint8_t { kLeft, kRight };

// What a comparison looks at.
struct Criteria {
  Order order = Order::kOfAll;
  bool has_variables = false;
};

// An attribute or relation that an entity has in either model.
struct Column {
  std::string_view name;
  uint64_t hash = 0;
  bool is_relation = false;
  std::array<const Field*, 2> fields{};  // By side. Null where the entity lacks it.

  // Unset or empty if that side lacks it.
  [[nodiscard]] Value value(Side side, const Instance& instance) const {
    return fields[side] == nullptr ? Value() : instance.slot(fields[side]->slot);
  }
  [[nodiscard]] std::span<const Value> members(Side side, const Instance& instance) const {
    return fields[side] == nullptr ? std::span<const Value>()
                                   : instance.members(fields[side]->slot);
  }
};

// The entities of one name in both models.
struct Kind {
  uint64_t hash = 0;
  std::vector<Column> columns;
  // The columns of an index that either model has. A dump of the first release knows of none.
  std::vector<const Column*> key;
};

// Two models with their types lined up. Its nodes are the left instances, then the right ones, then
// one for each top level, which holds the variables.
class ModelPair {
 public:
  using Node = uint32_t;

  // The models must outlive it.
  ModelPair(const Snapshot& left, const Snapshot& right, Criteria criteria);

  [[nodiscard]] const Criteria& criteria() const { return criteria_; }
  [[nodiscard]] const Snapshot& model(Side side) const { return *models_[side]; }
  [[nodiscard]] const Kind& kind(Side side, const Instance& instance) const {
    return *kind_by_entity_[side][instance.entity->id];
  }
  // By name, which has its namespace unless that is the main file's. Unset where a model lacks one.
  [[nodiscard]] const std::map<std::string, std::array<Value, 2>>& variables() const {
    return variables_;
  }

  // The fingerprint of a value of either model.
  [[nodiscard]] uint64_t hash(Value value, Labels labels, Order order) const {
    return fingerprint(value, labels, order, cache_);
  }
  [[nodiscard]] uint64_t values_read() const { return cache_.reads; }

  [[nodiscard]] Node instance_count() const {
    return first(kRight) + model(kRight).instances.size();
  }
  [[nodiscard]] Node node_count() const { return instance_count() + 2; }
  [[nodiscard]] Node top(Side side) const { return instance_count() + side; }
  [[nodiscard]] Node node(Side side, const Instance& instance) const {
    return first(side) + instance.id;
  }
  // The rest is not for a top level.
  [[nodiscard]] Side side(Node node) const { return node < first(kRight) ? kLeft : kRight; }
  [[nodiscard]] Instance& instance(Node node) const {
    return *model(side(node)).instances[node - first(side(node))];
  }
  [[nodiscard]] const Kind& kind(Node node) const { return kind(side(node), instance(node)); }
  // The part of one label for each node that is by the ids of that side.
  [[nodiscard]] Labels labels_of(Side side, Labels all) const { return all.subspan(first(side)); }

 private:
  [[nodiscard]] Node first(Side side) const {
    return side == kLeft ? 0 : model(kLeft).instances.size();
  }
  void line_up_entities();
  void line_up_variables();

  std::array<const Snapshot*, 2> models_;
  Criteria criteria_;
  std::deque<Kind> kinds_;
  std::array<std::vector<const Kind*>, 2> kind_by_entity_;
  std::map<std::string, std::array<Value, 2>> variables_;
  mutable FingerprintCache cache_;
};

}  // namespace floe
