#pragma once

#include <pybind11/pybind11.h>

#include <string>
#include <string_view>
#include <vector>

// Small helpers for the Python C API, where pybind11's would cost too much.
namespace floe::python {

namespace py = pybind11;

// Takes over a new reference. Null means that Python has an error, which is then thrown.
inline py::object checked(PyObject* result) {
  if (result == nullptr) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::object>(result);
}

inline py::object borrowed(PyObject* object) { return py::reinterpret_borrow<py::object>(object); }

inline bool has_type(py::handle object, py::handle type) {
  return reinterpret_cast<PyObject*>(Py_TYPE(object.ptr())) == type.ptr();
}

// An instance whose `__init__` has not run.
inline py::object allocate(py::handle type) {
  auto* const raw = reinterpret_cast<PyTypeObject*>(type.ptr());
  return checked(raw->tp_alloc(raw, 0));
}

// These three keep lone surrogates, which a Python string may hold.
inline py::str to_text(std::string_view text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given.
  PyObject* const decoded = PyUnicode_DecodeUTF8(text.data(), size, "surrogatepass");
  return py::reinterpret_steal<py::str>(checked(decoded).release());
}

// It lives as long as `text` and `storage` do.
inline std::string_view view_of(py::handle text, py::object& storage) {
  if (PyUnicode_IS_ASCII(text.ptr())) {
    return {static_cast<const char*>(PyUnicode_DATA(text.ptr())),
            static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()))};
  }
  storage = checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogatepass"));
  return {PyBytes_AS_STRING(storage.ptr()), static_cast<size_t>(PyBytes_GET_SIZE(storage.ptr()))};
}

inline std::string to_utf8(const py::str& text) {
  py::object storage;
  return std::string(view_of(text, storage));
}

inline py::list as_bytes(const std::vector<std::string>& words) {
  py::list result;
  for (const std::string& word : words) {
    result.append(py::bytes(word));
  }
  return result;
}

// One of the `__slots__` of a class, in its instances and those of its subclasses.
class SlotOf {
 public:
  SlotOf() = default;
  SlotOf(py::handle type, const char* name) {
    const py::object descriptor = type.attr(name);
    if (!Py_IS_TYPE(descriptor.ptr(), &PyMemberDescr_Type)) {
      throw py::type_error(std::string(name) + " is no slot");
    }
    offset_ = reinterpret_cast<PyMemberDescrObject*>(descriptor.ptr())->d_member->offset;
  }

  // Null if it is not set.
  [[nodiscard]] py::handle in(py::handle object) const { return place(object); }
  // Only for a slot that is not set.
  void fill(py::handle object, py::handle value) const { place(object) = value.inc_ref().ptr(); }

 private:
  [[nodiscard]] PyObject*& place(py::handle object) const {
    return *reinterpret_cast<PyObject**>(reinterpret_cast<char*>(object.ptr()) + offset_);
  }

  Py_ssize_t offset_ = 0;
};

// Guards a recursion over Python's objects, which may hold themselves.
class Recursion {
 public:
  Recursion() {
    if (Py_EnterRecursiveCall(" in a value of a plugin") != 0) {
      throw py::error_already_set();
    }
  }
  Recursion(const Recursion&) = delete;
  Recursion& operator=(const Recursion&) = delete;
  ~Recursion() { Py_LeaveRecursiveCall(); }
};

}  // namespace floe::python
