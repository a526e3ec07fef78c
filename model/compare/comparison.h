#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "model/compare/matching.h"
#include "model/compare/model_pair.h"

namespace floe {

// An attribute, a relation or a variable that differs. All that is by side is unset or empty where
// a model lacks it.
struct FieldChange {
  std::string_view name;
  const Column* column = nullptr;  // Null for a variable.
  std::array<Value, 2> values{};   // Unless it is a relation.
  // For a relation: the members that only that side has.
  std::array<std::vector<Value>, 2> extra{};
  // For a relation whose order counts: right members that have changed places among the shared
  // ones.
  std::vector<Value> moved{};
  // Both sides have the same members, items or words.
  bool is_order_alone = false;

  [[nodiscard]] bool is_relation() const { return column != nullptr && column->is_relation; }
};

// An instance that only one model has, or that differs.
struct Change {
  // A relation that has gained or lost the instance, and that has no other end.
  struct Holder {
    Instance* instance;
    std::string_view relation;
  };

  std::array<Instance*, 2> instances{};  // By side. Null where there is none.
  std::vector<FieldChange> fields{};     // If there are both.
  std::vector<Holder> holders{};         // If not.

  [[nodiscard]] bool is_on_both_sides() const {
    return instances[kLeft] != nullptr && instances[kRight] != nullptr;
  }
  // The right one, if it has an instance.
  [[nodiscard]] Side side() const { return instances[kRight] != nullptr ? kRight : kLeft; }
  [[nodiscard]] Instance& instance() const { return *instances[side()]; }
};

// Two members of a relation in the left model, which stand the other way round in the right one.
struct Swap {
  const Instance* owner;
  const Attribute* relation;
  const Instance* first;
  const Instance* second;

  // Whether values of theirs swap places between the texts too.
  [[nodiscard]] bool shows_in(std::string_view left, std::string_view right) const;
};

// What differs between two models. Ids and sites never count. The cost is O(n log n) in instances
// and their links.
class Comparison {
 public:
  // The models must outlive it.
  Comparison(const Snapshot& left, const Snapshot& right, Criteria criteria);
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  // In the order of the right model, and then what only the left has. An instance that comes or
  // goes is one change: the relations that gain or lose it are not listed for that.
  [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }
  [[nodiscard]] const std::vector<FieldChange>& variables() const { return variables_; }
  [[nodiscard]] bool is_same() const { return changes_.empty() && variables_.empty(); }
  [[nodiscard]] size_t unchanged() const;
  // Two values, of whichever sides, count as the same if they have one hash.
  [[nodiscard]] uint64_t hash(Side side, Value value) const;

  // A swap for each relation of an instance that has its members in another order, whether that
  // counts or not.
  [[nodiscard]] std::vector<Swap> find_swaps() const;
  [[nodiscard]] const ModelPair& models() const { return models_; }
  [[nodiscard]] uint64_t candidates() const { return matching_.candidates; }

 private:
  ModelPair models_;
  Matching matching_;
  std::vector<uint64_t> labels_;  // By node. Partners have the same.
  std::vector<Change> changes_;
  std::vector<FieldChange> variables_;
};

}  // namespace floe
