#include "python/extension/shortcuts/exporter.h"

#include <array>

#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"
#include "python/extension/value_bridge.h"

namespace floe::python {
namespace {

bool holds() {
  return Guard::of(Guard::Area::kProxies).holds() && Guard::of(Guard::Area::kExporter).holds();
}

// A deep copy without proxies. Null unless it is all plain data, and so has no reference.
py::object plain_copy(py::handle value, bool is_behind_proxy) {
  PyObject* const raw = value.ptr();
  if (PyUnicode_Check(raw) || PyLong_Check(raw) || PyFloat_CheckExact(raw) || raw == Py_None) {
    return borrowed(raw);
  }
  const Recursion recursion;
  if (PyList_CheckExact(raw)) {
    py::list copy(PyList_GET_SIZE(raw));
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(raw); ++i) {
      py::object item = plain_copy(PyList_GET_ITEM(raw, i), is_behind_proxy);
      if (!item) {
        return {};
      }
      PyList_SET_ITEM(copy.ptr(), i, item.release().ptr());
    }
    return copy;
  }
  if (PyDict_CheckExact(raw)) {
    py::dict copy;
    for (const auto& [key, original] : py::reinterpret_borrow<py::dict>(value)) {
      const py::object item =
          PyUnicode_CheckExact(key.ptr()) ? plain_copy(original, is_behind_proxy) : py::object();
      if (!item) {
        return {};
      }
      copy[key] = item;
    }
    return copy;
  }
  if (has_type(value, ProxyClasses::get().sequence) || has_type(value, ProxyClasses::get().dict)) {
    const py::object target = behind_proxy(value);
    const bool fits =
        target && (has_type(value, ProxyClasses::get().dict) ? PyDict_CheckExact(target.ptr())
                                                             : PyList_CheckExact(target.ptr()));
    return fits ? plain_copy(target, true) : py::object();
  }
  return is_behind_proxy && has_type(value, py::type::handle_of(ValueClasses::get().null))
             ? py::none()
             : py::object();
}

// A subclass may override the method, and expect to be called for each part.
bool is_own_collector(py::handle collector) {
  return has_type(collector, ExporterClasses::get().collector) ||
         has_type(collector, ExporterClasses::get().sub_collector);
}

py::object collect_references(const Arguments& arguments) {
  return arguments.are(3) && is_own_collector(arguments[0]) && holds()
             ? plain_copy(arguments[1], false)
             : py::object();
}

// Null, with no error, if the class has no such attribute.
py::object find_in_class(py::handle type, py::handle name) {
  PyObject* found = nullptr;
  if (PyObject_GetOptionalAttr(type.ptr(), name.ptr(), &found) < 0) {
    throw py::error_already_set();
  }
  return py::reinterpret_steal<py::object>(found);
}

// Only a field that has no getter, and whose value is plain.
py::object map_field(const Arguments& arguments) {
  static const py::handle kMap = PyUnicode_InternFromString("map");
  static const py::handle kGetters = PyDict_New();  // Their names, by field.
  if (!(arguments.are(5) || (arguments.are(6) && is_own_collector(arguments[5]))) || !holds()) {
    return {};
  }
  const py::handle resource_class = arguments[0];
  const py::handle field = arguments[3];
  if (!PyUnicode_CheckExact(field.ptr())) {
    return {};
  }
  if (PyDict_GetItem(kGetters.ptr(), field.ptr()) == nullptr) {
    PyObject* getter = checked(PyUnicode_FromFormat("get_%U", field.ptr())).release().ptr();
    PyUnicode_InternInPlace(&getter);
    kGetters[field] = checked(getter);
  }
  if (find_in_class(resource_class, PyDict_GetItem(kGetters.ptr(), field.ptr()))) {
    return {};
  }
  if (const py::object map = find_in_class(resource_class, kMap); map && map.contains(field)) {
    return {};
  }
  const py::object value = try_attribute(arguments[4], field);
  return !value || arguments.are(5) ? value : plain_copy(value, false);
}

constexpr auto kPaths = std::to_array<NamedPath>({
    {"ReferenceSubCollector.collect_references", collect_references},
    {"Resource.map_field", map_field},
});

}  // namespace

ExporterClasses& ExporterClasses::get() {
  static ExporterClasses classes;
  return classes;
}

std::span<const NamedPath> exporter_paths() { return kPaths; }

}  // namespace floe::python
