#pragma once

#include <absl/container/flat_hash_map.h>
#include <pybind11/pybind11.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/instance.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe::python {

namespace py = pybind11;

// Both keep lone surrogates, which a Python string may hold.
py::str to_text(std::string_view text);
std::string to_utf8(py::handle text);

// Converts between floe's values and the objects that inmanta-core would hold for them. A value is
// converted when Python first asks for it, and what has an identity keeps it in both directions.
//
// It owns no Python object. They are in the model's `kept` list, where Python's collector can see
// the cycles through them.
class ValueBridge {
 public:
  // `model` is a floe_inmanta.model.Model, which must outlive the bridge.
  explicit ValueBridge(py::handle model) : model_(model) {}

  py::object to_python(Value value);
  Value from_python(py::handle object, ValueArena& values);
  // Throws if the object is left over from an earlier attempt.
  [[nodiscard]] Instance& instance(py::handle object) const;
  // Forgets the values of an attempt that is over. The model may then drop their objects.
  void clear() noexcept;

 private:
  py::object make_object(Value value);
  Value make_container(py::handle object, ValueArena& values);
  Value make_identified(py::handle object, ValueArena& values);
  void pair(Value value, py::handle object);

  py::handle model_;
  absl::flat_hash_map<uint64_t, py::handle> objects_;  // By Value::bits().
  absl::flat_hash_map<const PyObject*, Value> values_;
  std::vector<std::unique_ptr<Opaque>> opaques_;
  bool has_string_subclass_ = false;  // Until then, a string needs no lookup.
};

}  // namespace floe::python
