#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/instance.h"
#include "model/value.h"
#include "model/value_arena.h"
#include "python/extension/change_tracker.h"
#include "python/extension/objects.h"

namespace floe::python {

class Session;

// The classes of floe_inmanta.core.model whose objects stand for values.
struct ValueClasses {
  // It is set once, before the first compile, and never freed.
  static ValueClasses& get();

  py::handle null;  // No class, but its one object.
  py::handle unknown;
  py::handle instance;
  SlotOf entity;
  SlotOf dataclass;
  SlotOf id;
  SlotOf session;  // A capsule.
};

// The error for something of an attempt that is over.
std::string left_over(std::string_view what);

// Converts between floe's values and the objects that inmanta-core would hold for them. A value is
// converted when Python first asks for it, and what has an identity keeps it in both directions.
//
// It owns no Python object. They are in the model's `kept` list, where Python's collector can see
// the cycles through them.
class ValueBridge {
 public:
  // `model` is a floe_inmanta.core.model.Model. Both must outlive the bridge.
  ValueBridge(Session& session, py::handle model) : session_(session), model_(model) {}

  py::object to_python(Value value);
  // The members of a relation, once they no longer change.
  py::object to_python(const Value& slot, std::span<const Value> members);

  // For what inmanta-core has unwrapped.
  Value from_python(py::handle object, ValueArena& values);
  // For what a plugin has returned. Empty if it holds anything but plain data and proxies.
  std::optional<Value> from_result(py::handle object, ValueArena& values);

  // The instance behind an object of ValueClasses::instance. Null if it is left over from an
  // earlier attempt.
  [[nodiscard]] Instance* find_instance(py::handle object) const;
  // The same, but it throws.
  [[nodiscard]] Instance& instance(py::handle object) const;
  [[nodiscard]] bool has_foreign_objects() const { return !opaques_.empty(); }
  [[nodiscard]] ChangeTracker& changes() { return changes_; }
  // Does nothing unless the object is a list or a dict of the model.
  void expect_change(py::handle object);
  // Has the object stand for the value from now on.
  void pair(Value value, py::handle object);
  // For as long as the attempt lasts.
  void retain(py::handle object);
  // Forgets the values of an attempt that is over. The model may then drop their objects.
  void clear() noexcept;

 private:
  class Import;

  struct Known {
    Instance* instance = nullptr;
    PyObject* object = nullptr;
  };

  py::object convert(Value value);
  py::object instance_to_python(Instance& instance);
  py::object make_object(Value value);
  py::object make_list(std::span<const Value> items);
  Value make_foreign(py::handle object, ValueArena& values);

  Session& session_;
  py::handle model_;
  py::handle kept_;
  py::handle capsule_;
  std::vector<Known> instances_;                       // By id.
  std::vector<PyObject*> entities_;                    // By id. The model keeps them.
  absl::flat_hash_map<uint64_t, py::handle> objects_;  // By Value::bits().
  absl::flat_hash_map<const PyObject*, Value> values_;
  // What a plugin's own list or dict held when it was last returned, to use its strings again.
  absl::flat_hash_map<const PyObject*, Value> returned_;
  std::vector<std::unique_ptr<Opaque>> opaques_;
  ChangeTracker changes_{*this};
};

}  // namespace floe::python
