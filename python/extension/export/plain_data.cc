#include "python/extension/export/plain_data.h"

#include <string>

namespace floe::python {

bool is_plain_dict(py::handle value) {
  if (!PyDict_CheckExact(value.ptr())) {
    return false;
  }
  PyObject* key = nullptr;
  for (Py_ssize_t position = 0; PyDict_Next(value.ptr(), &position, &key, nullptr) != 0;) {
    if (!PyUnicode_CheckExact(key)) {
      return false;
    }
  }
  return true;
}

py::str DataPath::spell() const {
  py::object storage;
  std::string text(view_of(root_, storage));
  for (const Segment& segment : segments_) {
    if (!segment.key) {
      text.append("[").append(std::to_string(segment.index)).append("]");
      continue;
    }
    text += ".'";
    for (const char character : view_of(segment.key, storage)) {
      text.append(character == '\'' ? "\\" : "").push_back(character);
    }
    text += '\'';
  }
  return to_text(text);
}

// `convert` may run a module's code, so each part is held while it is copied.
py::object copy_data(py::handle value, DataPath& path,
                     absl::FunctionRef<py::object(py::handle)> convert) {
  if (is_plain_scalar(value)) {
    return borrowed(value.ptr());
  }
  const Recursion recursion;
  if (PyList_CheckExact(value.ptr())) {
    py::object copy = checked(PyList_GetSlice(value.ptr(), 0, PY_SSIZE_T_MAX));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(copy.ptr()); ++i) {
      path.push_index(i);
      py::object item = copy_data(PyList_GET_ITEM(copy.ptr(), i), path, convert);
      path.pop();
      if (!item) {
        return {};
      }
      PyList_SetItem(copy.ptr(), i, item.release().ptr());
    }
    return copy;
  }
  if (!is_plain_dict(value)) {
    return convert(value);
  }
  py::object copy = checked(PyDict_Copy(value.ptr()));
  for (const auto& [key, original] : py::reinterpret_borrow<py::dict>(copy)) {
    if (!is_plain_scalar(original)) {
      path.push_key(key);
      const py::object item = copy_data(original, path, convert);
      path.pop();
      if (!item) {
        return {};
      }
      copy[key] = item;
    }
  }
  return copy;
}

}  // namespace floe::python
