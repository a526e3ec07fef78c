#include "python/extension/shortcuts/exporter.h"

#include <array>

#include "python/extension/shortcuts/guard.h"
#include "python/extension/shortcuts/proxies.h"
#include "python/extension/value_bridge.h"

namespace floe::python {
namespace {

bool is_intact() {
  return Guard::of(Guard::Area::kProxies).is_intact() &&
         Guard::of(Guard::Area::kExporter).is_intact();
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
  return arguments.are(3) && is_own_collector(arguments[0]) && is_intact()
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

py::handle getter_name(py::handle field) {
  static const py::handle kNames = PyDict_New();
  if (PyObject* const known = PyDict_GetItem(kNames.ptr(), field.ptr())) {
    return known;
  }
  PyObject* name = checked(PyUnicode_FromFormat("get_%U", field.ptr())).release().ptr();
  PyUnicode_InternInPlace(&name);
  kNames[field] = checked(name);
  return name;
}

// Null, with Python's error, if the getter or the collector raises.
py::object call_getter(py::handle getter, const Arguments& arguments) {
  const std::array<PyObject*, 2> given = {arguments[1].ptr(), arguments[4].ptr()};
  auto value = py::reinterpret_steal<py::object>(
      PyObject_Vectorcall(getter.ptr(), given.data(), given.size(), nullptr));
  if (!value || arguments.are(5)) {
    return value;
  }
  if (py::object copy = plain_copy(value, false)) {
    return copy;
  }
  return py::reinterpret_steal<py::object>(PyObject_CallMethod(
      arguments[5].ptr(), "collect_references", "OO", value.ptr(), arguments[3].ptr()));
}

// A field that has a getter, or whose value is plain.
py::object map_field(const Arguments& arguments) {
  static const py::handle kMap = PyUnicode_InternFromString("map");
  if (!(arguments.are(5) || (arguments.are(6) && is_own_collector(arguments[5]))) ||
      !PyUnicode_CheckExact(arguments[3].ptr()) || !is_intact()) {
    return {};
  }
  const py::handle resource_class = arguments[0];
  const py::handle field = arguments[3];
  if (const py::object getter = find_in_class(resource_class, getter_name(field))) {
    py::object value = call_getter(getter, arguments);
    return value ? value
                 : ExporterClasses::get().after_error(checked(PyErr_GetRaisedException()),
                                                      arguments[2], field);
  }
  if (const py::object map = find_in_class(resource_class, kMap); map && map.contains(field)) {
    return {};
  }
  const py::object value = try_attribute(arguments[4], field);
  return !value || arguments.are(5) ? value : plain_copy(value, false);
}

// A resource keeps track only of unknowns.
py::object set_attribute(const Arguments& arguments) {
  if (!arguments.are(3) ||
      PyObject_TypeCheck(arguments[2].ptr(),
                         reinterpret_cast<PyTypeObject*>(ValueClasses::get().unknown.ptr()))) {
    return {};
  }
  checked(PyObject_GenericGetDict(arguments[0].ptr(), nullptr))[arguments[1]] = arguments[2];
  return py::none();
}

enum class Version : uint8_t { kWithout, kWith, kIfAny };

// Null unless it is a plain id.
py::object text_of_id(py::handle id, Version shown) {
  static const std::array<py::handle, 5> kFields = {
      PyUnicode_InternFromString("_entity_type"), PyUnicode_InternFromString("_agent_name"),
      PyUnicode_InternFromString("_attribute"), PyUnicode_InternFromString("_attribute_value"),
      PyUnicode_InternFromString("_version")};
  constexpr std::string_view kFollowers = "[,=]";
  if (!has_type(id, ExporterClasses::get().id) || !is_intact()) {
    return {};
  }
  std::string text;
  for (size_t i = 0; i < kFollowers.size(); ++i) {
    const py::object part = id.attr(kFields[i]);
    if (!PyUnicode_CheckExact(part.ptr())) {
      return {};
    }
    py::object storage;
    text.append(view_of(part, storage)).push_back(kFollowers[i]);
  }
  const py::object version = id.attr(kFields.back());
  int overflow = PyLong_CheckExact(version.ptr()) ? 0 : 1;
  const int64_t number = overflow == 0 ? PyLong_AsLongLongAndOverflow(version.ptr(), &overflow) : 0;
  if (shown == Version::kWith || (shown == Version::kIfAny && number > 0)) {
    text.append(",v=").append(std::to_string(number));
  }
  return overflow == 0 ? py::object(to_text(text)) : py::object();
}

template <Version kShown>
py::object show_id(const Arguments& arguments) {
  return arguments.are(1) ? text_of_id(arguments[0], kShown) : py::object();
}

py::object hash_id(const Arguments& arguments) {
  const py::object text = show_id<Version::kIfAny>(arguments);
  return text ? py::object(py::int_(py::hash(text))) : text;
}

py::object compare_ids(const Arguments& arguments) {
  const py::object left =
      arguments.are(2) ? text_of_id(arguments[0], Version::kIfAny) : py::object();
  const py::object right = left ? text_of_id(arguments[1], Version::kIfAny) : left;
  return right ? py::object(py::bool_(left.equal(right))) : right;
}

constexpr auto kPaths = std::to_array<NamedPath>({
    {"Id.__eq__", compare_ids},
    {"Id.__hash__", hash_id},
    {"Id.__str__", show_id<Version::kIfAny>},
    {"Id.resource_str", show_id<Version::kWithout>},
    {"Id.resource_version_str", show_id<Version::kWith>},
    {"ReferenceSubCollector.collect_references", collect_references},
    {"Resource.__setattr__", set_attribute},
    {"Resource.map_field", map_field},
});

}  // namespace

ExporterClasses& ExporterClasses::get() {
  static ExporterClasses classes;
  return classes;
}

std::span<const NamedPath> exporter_paths() { return kPaths; }

}  // namespace floe::python
