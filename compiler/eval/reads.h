#pragma once

#include <absl/container/flat_hash_set.h>

#include <utility>
#include <vector>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"
#include "model/instance.h"

namespace floe::eval {

// An attribute of one instance.
struct Location {
  Instance* instance = nullptr;
  const Field* field = nullptr;  // Null if there is none.

  [[nodiscard]] bool is_many() const {
    return field != nullptr && field->attribute->shape == Attribute::Shape::kMany;
  }
  [[nodiscard]] Value& slot() const { return instance->slot(field->slot); }
};

// Reads attributes and paths as they are now. It starts no step, and waits for nothing.
class Reads {
 public:
  struct Parts {
    std::vector<bool>& is_read;
    Scheduler& scheduler;
    ValueArena& values;
    ErrorState& errors;
    Frames& frames;
    InstanceStore& store;
  };

  explicit Reads(const Parts& parts) : parts_(parts) {}

  bool is_complete(Instance& instance, const Field& field);
  // A list for a many-valued relation, and null for an empty optional one. A relation that is not
  // complete is pending in the instance's slot, which never holds the list itself.
  Value read_field(Instance& instance, const Field& field);
  // The same for a plugin. `site` is its call, if it has one.
  Value read_for_plugin(Instance& instance, const Field& field, Site site);

  // The value of a name or path, or the first slot that it lacks. It fails without an error.
  Value peek(const Node& path, Frame& frame);
  // The attribute that a kOwn or kAttribute node names. Other nodes name none.
  Location locate(const Node& path, Frame& frame);
  // For a kOwn, kAttribute or kItself node whose needs are met.
  Value read_path(const Node& path, Frame& frame);
  // For `is defined`, to which an empty optional relation is null and no error.
  Value read_subject(const Node& subject, Frame& frame);

  // The places that have read a relation's members in their order.
  [[nodiscard]] const absl::flat_hash_set<std::pair<RelationId, Site>>& ordered() const {
    return ordered_;
  }

 private:
  void note_order(const Field& field, Value value, Site read);
  Value owner_of(const Node& path, Frame& frame);
  [[gnu::noinline]] void report_empty(const Node& path, Location optional);

  const Parts parts_;
  absl::flat_hash_set<std::pair<RelationId, Site>> ordered_;
};

}  // namespace floe::eval
