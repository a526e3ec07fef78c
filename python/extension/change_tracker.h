#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "model/value.h"
#include "model/value_arena.h"
#include "python/extension/objects.h"

namespace floe::python {

class ValueBridge;

// In inmanta-core a template can change the model's own list or dict, as with `flags.append(x)`,
// and all later readers see the change. Python tells nobody when a list changes, so this compares
// the objects that a call was given with the model's values.
class ChangeTracker {
 public:
  explicit ChangeTracker(ValueBridge& bridge) : bridge_(bridge) {}

  // Gives the former setting. Leave it off wherever Python may get one of the program's constants.
  bool set_enabled(bool is_enabled) { return std::exchange(is_enabled_, is_enabled); }
  // Python has been given this list or dict.
  void note(Value value);
  // Python is about to change it, so it is compared whatever that costs.
  void expect_change(Value value);
  // Gives the model each change to the noted values, and forgets them.
  void apply_changes(ValueArena& values);
  // For a new attempt.
  void clear() noexcept;

 private:
  // Many calls that each read one item of a large value must not take quadratic time. So values
  // above this weight share a budget, unless a change has shown that the modules do make them.
  static constexpr uint64_t kHeaviestAlwaysCompared = uint64_t{4} << 10;
  static constexpr uint64_t kBudget = uint64_t{16} << 20;

  bool is_affordable(Value value);
  void update(Value container, ValueArena& values);
  void replace(Value container, py::handle object, ValueArena& values);
  bool has_same_items(Value container, PyObject* object);
  bool is_same(Value item, PyObject* object);

  ValueBridge& bridge_;
  std::vector<Value> given_;
  absl::flat_hash_set<uint64_t> noted_;  // By Value::bits().
  uint64_t spent_ = 0;
  bool is_enabled_ = false;
  bool has_seen_change_ = false;
};

}  // namespace floe::python
