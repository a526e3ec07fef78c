#include "python/extension/export/ids.h"

#include <string>

namespace floe::python {
namespace {

bool contains(py::handle text, char character) {
  return PyUnicode_FindChar(text.ptr(), character, 0, PyUnicode_GET_LENGTH(text.ptr()), 1) != -1;
}

// Null unless the id has plain parts and no version, as during an export.
py::object plain_text(const CoreClasses& core, py::handle id, std::string_view ending) {
  if (!has_type(id, core.id) || !py::getattr(id, "_version"_name).is(py::int_(0))) {
    return {};
  }
  const std::array<std::pair<py::handle, char>, 4> parts = {{{"_entity_type"_name, '['},
                                                             {"_agent_name"_name, ','},
                                                             {"_attribute"_name, '='},
                                                             {"_attribute_value"_name, ']'}}};
  std::string text;
  for (const auto& [name, follower] : parts) {
    const py::object part = id.attr(name);
    if (!PyUnicode_CheckExact(part.ptr())) {
      return {};
    }
    py::object storage;
    text.append(view_of(part, storage)).push_back(follower);
  }
  return to_text(text.append(ending));
}

}  // namespace

py::object make_id(const CoreClasses& core, py::handle pattern, py::handle agent,
                   py::handle value) {
  const py::object type = pattern.attr("_entity_type"_name);
  const py::object attribute = pattern.attr("_attribute"_name);
  if (contains(agent, ',') || contains(value, ']')) {
    return call(core.id, type, agent, attribute, value);
  }
  py::object id = allocate(core.id);
  set_directly(id, "_entity_type"_name, type);
  set_directly(id, "_agent_name"_name, agent);
  set_directly(id, "_attribute"_name, attribute);
  set_directly(id, "_attribute_value"_name, value);
  set_directly(id, "_version"_name, py::object(pattern.attr("_version"_name)));
  return id;
}

py::object id_text(const CoreClasses& core, py::handle id, IdForm form) {
  if (py::object text = plain_text(core, id, form == IdForm::kWithVersion ? ",v=0" : "")) {
    return text;
  }
  if (form == IdForm::kShortest) {
    return py::str(id);
  }
  return id.attr(form == IdForm::kWithVersion ? "resource_version_str" : "resource_str")();
}

}  // namespace floe::python
