#pragma once

#include <algorithm>
#include <array>

#include "python/extension/objects.h"

namespace floe::python {

template <size_t kSize>
struct NameLiteral {
  // NOLINTNEXTLINE(google-explicit-constructor, *-avoid-c-arrays): it takes a string literal.
  constexpr NameLiteral(const char (&given)[kSize]) { std::ranges::copy(given, text.begin()); }

  std::array<char, kSize> text{};
};

// An interned Python string, which is made once and never freed.
template <NameLiteral kLiteral>
py::handle operator""_name() {
  static const py::handle kName = PyUnicode_InternFromString(kLiteral.text.data());
  return kName;
}

// The classes of inmanta-core whose objects the exporter makes and reads.
// floe_inmanta.export.support has checked that they are as floe knows them.
struct CoreClasses {
  py::module_ resources = py::module_::import("inmanta.resources");
  py::module_ references = py::module_::import("inmanta.references");
  py::module_ proxies = py::module_::import("inmanta.execute.proxy");

  py::object id = resources.attr("Id");
  py::object resource = resources.attr("Resource");
  py::object collector = resources.attr("ReferenceCollector");
  py::object reference = references.attr("Reference");
  py::object reference_model = references.attr("ReferenceModel");
  py::object mutator_model = references.attr("MutatorModel");
  py::object literal_argument = references.attr("LiteralArgument");
  py::object reference_argument = references.attr("ReferenceArgument");
  py::object resource_argument = references.attr("ResourceArgument");
  py::object json_argument = references.attr("JsonArgument");
  py::object mutated_json_argument = references.attr("MutatedJsonArgument");
  py::object uuid = py::module_::import("uuid").attr("UUID");
  // Later releases keep mutators by their id, and sort them and the references.
  bool sorts_references = py::hasattr(collector, "get_mutators_sorted");
};

inline bool is_a(py::handle object, py::handle type) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(type.ptr())) != 0;
}

// The object's `__dict__`.
inline py::dict variables_of(py::handle object) {
  return py::reinterpret_steal<py::dict>(
      checked(PyObject_GenericGetDict(object.ptr(), nullptr)).release());
}

// As `object.__setattr__`, which passes by the class's own method.
inline void set_directly(py::handle object, py::handle name, py::handle value) {
  if (PyObject_GenericSetAttr(object.ptr(), name.ptr(), value.ptr()) != 0) {
    throw py::error_already_set();
  }
}

// As `function(arguments...)`, without pybind11's conversions and tuple.
template <typename... Handles>
py::object call(py::handle function, const Handles&... arguments) {
  const std::array<PyObject*, sizeof...(Handles)> given = {py::handle(arguments).ptr()...};
  return checked(PyObject_Vectorcall(function.ptr(), given.data(), given.size(), nullptr));
}

}  // namespace floe::python
