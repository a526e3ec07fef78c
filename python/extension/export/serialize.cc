#include "python/extension/export/serialize.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "python/extension/export/core_classes.h"
#include "python/extension/export/ids.h"

namespace floe::python {
namespace {

class Serializer {
 public:
  py::object serialize(py::handle resource) {
    const py::object method = resource.attr("serialize"_name);
    const bool is_inherited = PyMethod_Check(method.ptr()) &&
                              inherited_.is(py::handle(PyMethod_GET_FUNCTION(method.ptr())));
    py::object fields = is_inherited ? fields_of(resource) : call(method);
    if (PyDict_Check(fields.ptr()) && fields.contains("requires"_name)) {
      sort_texts(py::object(fields["requires"_name]));
    }
    return fields;
  }

 private:
  py::object fields_of(py::handle resource) {
    const py::object names = py::type::handle_of(resource).attr("fields"_name);
    const py::object fields = checked(PyDict_Copy(blank_for(names).ptr()));
    for (const py::handle name : names) {
      fields[name] = py::getattr(resource, name);
    }
    py::list required;
    for (const py::handle id : resource.attr("requires"_name)) {
      auto& [kept, text] = texts_[id.ptr()];
      if (!text) {
        kept = borrowed(id.ptr());
        text = id_text(core_, id, IdForm::kShortest);
      }
      required.append(text);
    }
    fields["requires"_name] = required;
    fields["id"_name] = id_text(core_, py::getattr(resource, "id"_name), IdForm::kWithVersion);
    return fields;
  }

  // To copy a dict is quicker than to grow one. A list of names may change, but a tuple does not.
  py::handle blank_for(const py::object& names) {
    if (!names.is(last_names_) || !PyTuple_CheckExact(names.ptr())) {
      last_names_ = names;
      blank_ = py::dict();
      for (const py::handle name : names) {
        blank_[name] = py::none();
      }
      blank_["requires"_name] = py::none();
      blank_["id"_name] = py::none();
    }
    return blank_;
  }

  // A class that serializes itself may have put anything there.
  static void sort_texts(py::handle list) {
    if (!PyList_CheckExact(list.ptr())) {
      return;
    }
    PyObject** const items = PySequence_Fast_ITEMS(list.ptr());
    if (std::all_of(items, items + PyList_GET_SIZE(list.ptr()),
                    [](PyObject* item) { return PyUnicode_CheckExact(item); }) &&
        PyList_Sort(list.ptr()) != 0) {
      throw py::error_already_set();
    }
  }

  CoreClasses core_;
  py::object inherited_ = core_.resource.attr("serialize");
  py::object last_names_;
  py::dict blank_;
  // Each id is spelled once. It is kept, so that no other object gets its address.
  absl::flat_hash_map<const PyObject*, std::pair<py::object, py::object>> texts_;
};

}  // namespace

py::list serialize_resources(const py::list& resources) {
  Serializer serializer;
  py::list serialized;
  for (const py::handle resource : resources) {
    serialized.append(serializer.serialize(resource));
  }
  return serialized;
}

}  // namespace floe::python
