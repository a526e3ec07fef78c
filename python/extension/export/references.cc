#include "python/extension/export/references.h"

#include <cmath>

#include "python/extension/export/json.h"
#include "python/extension/export/plain_data.h"

namespace floe::python {
namespace {

// pydantic has its own ways with a lone surrogate, an infinity and deep nesting.
bool is_portable(py::handle data, int depth = 0) {
  constexpr int kDeepest = 32;
  PyObject* const raw = data.ptr();
  if (PyUnicode_CheckExact(raw)) {
    const bool is_text = PyUnicode_AsUTF8AndSize(raw, nullptr) != nullptr;
    PyErr_Clear();
    return is_text;
  }
  if (PyFloat_CheckExact(raw)) {
    return std::isfinite(PyFloat_AS_DOUBLE(raw));
  }
  if (!PyList_CheckExact(raw) && !PyDict_CheckExact(raw)) {
    return true;
  }
  for (const py::handle part : data) {
    if (depth == kDeepest || !is_portable(part, depth + 1) ||
        (PyDict_CheckExact(raw) && !is_portable(py::object(data[part]), depth + 1))) {
      return false;
    }
  }
  return true;
}

// The arguments of a plain reference are its variables that have public names.
py::dict public_variables(py::handle reference) {
  py::dict found;
  for (const auto& [name, value] : variables_of(reference)) {
    if (PyUnicode_GET_LENGTH(name.ptr()) == 0 || PyUnicode_READ_CHAR(name.ptr(), 0) != '_') {
      found[name] = value;
    }
  }
  return found;
}

}  // namespace

void ReferenceSerializer::collect(py::handle collector, py::handle resource_id, py::handle path,
                                  py::handle reference) {
  if (!is_portable(resource_id) || !is_portable(path)) {
    collector.attr("add_reference")(path, reference);
    return;
  }
  collect_nested(py::dict(collector.attr("references"_name)), reference);
  py::list arguments;
  arguments.append(make_model(
      core_.resource_argument,
      {{"type"_name, "resource"_name}, {"name"_name, "resource"_name}, {"id"_name, resource_id}}));
  arguments.append(make_reference_argument("value"_name, reference));
  arguments.append(make_argument("destination"_name, path));

  const py::handle type = "core::Replace"_name;
  const Fields fields = {{"type"_name, type}, {"args"_name, arguments}};
  const py::object mutators = collector.attr("mutators"_name);
  if (core_.sorts_references) {
    const py::object id = id_of(type, arguments);
    const py::dict private_fields;
    private_fields["_id"_name] = id;
    mutators[id] = make_model(core_.mutator_model, fields, private_fields);
  } else {
    py::list(mutators).append(make_model(core_.mutator_model, fields));
  }
}

void ReferenceSerializer::collect_nested(const py::dict& found, py::handle value) {
  if (is_plain_scalar(value)) {
    return;
  }
  const Recursion recursion;
  py::object parts;
  if (PyList_Check(value.ptr())) {
    parts = borrowed(value.ptr());
  } else if (PyDict_Check(value.ptr())) {
    parts = checked(PyMapping_Values(value.ptr()));
  } else if (is_a(value, core_.reference)) {
    const py::object model = serialize(value);
    found[model.attr("id"_name)] = model;
    const py::object arguments =
        is_plain(value) ? py::object(public_variables(value)) : value.attr("arguments");
    parts = checked(PyMapping_Values(arguments.ptr()));
  } else {
    return;
  }
  for (const py::handle part : parts) {
    collect_nested(found, part);
  }
}

bool ReferenceSerializer::is_plain(py::handle reference) {
  const py::handle type = py::type::handle_of(reference);
  if (!plain_classes_.contains(type)) {
    plain_classes_[type] = call(is_plain_class_, type);
  }
  if (plain_classes_[type].ptr() != Py_True) {
    return false;
  }
  const py::dict variables = variables_of(reference);
  return is_plain_dict(variables) && !variables.contains("type"_name) &&
         !variables.contains("serialize"_name) && !variables.contains("serialize_arguments"_name);
}

// A reference keeps its model, and holds a token there while it is being serialized.
py::object ReferenceSerializer::serialize(py::handle reference) {
  if (!is_plain(reference)) {
    return reference.attr("serialize")();
  }
  py::object model = reference.attr("_model"_name);
  if (model.is_none()) {
    const Recursion recursion;
    reference.attr("_model"_name) = in_progress_;
    if (const py::object arguments = make_arguments(reference)) {
      const py::object type = reference.attr("type"_name);
      model = make_model(
          core_.reference_model,
          {{"type"_name, type}, {"args"_name, arguments}, {"id"_name, id_of(type, arguments)}});
    }
    reference.attr("_model"_name) = model;
  }
  return has_type(model, core_.reference_model) ? model : reference.attr("serialize")();
}

py::object ReferenceSerializer::make_arguments(py::handle reference) try {
  py::list arguments;
  for (const auto& [name, value] : public_variables(reference)) {
    const py::object argument = is_portable(name) ? make_argument(name, value) : py::object();
    if (!argument) {
      return {};
    }
    arguments.append(argument);
  }
  return arguments;
} catch (const py::error_already_set& error) {
  if (error.matches(core_.references.attr("ReferenceCycleException"))) {
    error.value().attr("add")(reference);
  }
  throw;
}

py::object ReferenceSerializer::make_argument(py::handle name, py::handle value) {
  if (is_plain_scalar(value) && is_portable(value)) {
    return make_model(core_.literal_argument,
                      {{"type"_name, "literal"_name}, {"name"_name, name}, {"value"_name, value}});
  }
  if (PyList_CheckExact(value.ptr()) || is_plain_dict(value)) {
    return make_json_argument(name, value);
  }
  return is_a(value, core_.reference) ? make_reference_argument(name, value) : py::object();
}

py::object ReferenceSerializer::make_json_argument(py::handle name, py::handle value) {
  DataPath path("$"_name);
  const py::dict references;
  const py::object data = copy_data(value, path, [&](py::handle part) -> py::object {
    if (!is_a(part, core_.reference)) {
      return {};
    }
    const py::str place = path.spell();
    references[place] = make_reference_argument(place, part);
    return py::none();
  });
  if (!data || !is_portable(data)) {
    return {};
  }
  if (references.empty()) {
    return make_model(core_.json_argument,
                      {{"type"_name, "json"_name}, {"name"_name, name}, {"value"_name, data}});
  }
  return make_model(core_.mutated_json_argument, {{"type"_name, "mjson"_name},
                                                  {"name"_name, name},
                                                  {"value"_name, data},
                                                  {"references"_name, references}});
}

py::object ReferenceSerializer::make_reference_argument(py::handle name, py::handle reference) {
  const py::object id = serialize(reference).attr("id"_name);
  if (!has_type(id, core_.uuid)) {
    return core_.reference_argument(py::arg("name") = name, py::arg("id") = id);
  }
  return make_model(core_.reference_argument,
                    {{"type"_name, "reference"_name}, {"name"_name, name}, {"id"_name, id}});
}

py::object ReferenceSerializer::id_of(py::handle type, py::handle arguments) const {
  const py::dict content;
  content["type"_name] = type;
  content["args"_name] = arguments;
  return ids_.id_of(std::string_view(canonical_json(core_, content)));
}

py::object ReferenceSerializer::make_model(py::handle model_class, Fields fields,
                                           py::handle private_fields) {
  const py::dict variables;
  py::set given;
  const bool is_argument = fields.begin()[1].first.is("name"_name);
  for (const auto& [name, value] : fields) {
    if (!is_argument || !variables.empty()) {
      given.add(name);
    }
    variables[name] = value;
  }
  py::object model = allocate(model_class);
  set_directly(model, "__dict__"_name, variables);
  set_directly(model, "__pydantic_fields_set__"_name, given);
  set_directly(model, "__pydantic_extra__"_name, Py_None);
  set_directly(model, "__pydantic_private__"_name, private_fields);
  return model;
}

}  // namespace floe::python
