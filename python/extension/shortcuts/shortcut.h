#pragma once

#include <span>
#include <string_view>

#include "python/extension/objects.h"

namespace floe::python {

// The arguments of one call of a method.
struct Arguments {
  std::span<PyObject* const> positional;  // From `self` on.
  PyObject* names;  // The names of the keywords, whose values follow. May be null.

  [[nodiscard]] bool are(size_t count) const {
    return positional.size() == count && names == nullptr;
  }
  [[nodiscard]] py::handle operator[](size_t index) const { return positional[index]; }
  // Null unless that is the only keyword.
  [[nodiscard]] py::handle only_keyword(const char* name) const {
    const bool is_given = names != nullptr && PyTuple_GET_SIZE(names) == 1 &&
                          PyUnicode_CompareWithASCIIString(PyTuple_GET_ITEM(names, 0), name) == 0;
    return is_given ? *(positional.data() + positional.size()) : nullptr;
  }
};

// Does what a method of inmanta-core or `std` does, in its common cases. For any other it gives
// null, having had no effect. To raise cheaply, it sets Python's error and gives null.
using FastPath = py::object (*)(const Arguments&);

struct NamedPath {
  std::string_view method;  // Such as "DictProxy.__getitem__".
  FastPath path;
};

// A function that tries `path`, and then calls `original`, which it otherwise looks like.
py::object make_shortcut(FastPath path, py::handle original);

}  // namespace floe::python
