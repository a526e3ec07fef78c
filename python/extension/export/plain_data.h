#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/functional/function_ref.h>

#include "python/extension/objects.h"

// Plain data is None, booleans, numbers and strings, and lists and dicts of plain data with
// strings for keys. No subclass is plain.
namespace floe::python {

inline bool is_plain_scalar(py::handle value) {
  PyObject* const raw = value.ptr();
  return PyUnicode_CheckExact(raw) || raw == Py_None || PyBool_Check(raw) ||
         PyLong_CheckExact(raw) || PyFloat_CheckExact(raw);
}

// Whether it is a dict with plain keys, whatever its values are.
bool is_plain_dict(py::handle value);

// Where a part lies in a value. It is spelled only for the few parts that need it.
class DataPath {
 public:
  explicit DataPath(py::handle root) : root_(root) {}

  void push_index(Py_ssize_t index) { segments_.push_back({{}, index}); }
  void push_key(py::handle key) { segments_.push_back({key, 0}); }
  void pop() { segments_.pop_back(); }
  // As the JSONPath that an agent follows, such as `secrets.'token'[0]`.
  [[nodiscard]] py::str spell() const;

 private:
  struct Segment {
    py::handle key;  // Null for an index.
    Py_ssize_t index;
  };

  py::handle root_;
  absl::InlinedVector<Segment, 8> segments_;
};

// A deep copy, in which `convert` has replaced each part that is not plain. `path` leads to that
// part during the call. The copy is null as soon as `convert` gives null.
py::object copy_data(py::handle value, DataPath& path,
                     absl::FunctionRef<py::object(py::handle)> convert);

}  // namespace floe::python
