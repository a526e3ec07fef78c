#pragma once

#include <initializer_list>
#include <utility>

#include "python/extension/export/core_classes.h"
#include "python/extension/export/uuids.h"

namespace floe::python {

// Turns references into inmanta-core's pydantic models. Where pydantic would accept every value
// unchanged, the models are filled in directly. Any other reference serializes itself.
class ReferenceSerializer {
 public:
  // `is_plain_class(class)` tells whether a class leaves all of serializing to inmanta-core.
  ReferenceSerializer(const CoreClasses& core, py::handle is_plain_class)
      : core_(core), is_plain_class_(is_plain_class) {}

  // Gives a `ReferenceCollector` the reference, those that it uses, and the mutator that puts its
  // value at `path` in the resource.
  void collect(py::handle collector, py::handle resource_id, py::handle path, py::handle reference);

 private:
  using Fields = std::initializer_list<std::pair<py::handle, py::handle>>;

  void collect_nested(const py::dict& found, py::handle value);
  bool is_plain(py::handle reference);
  py::object serialize(py::handle reference);
  // These three give null for what pydantic would change or refuse.
  py::object make_arguments(py::handle reference);
  py::object make_argument(py::handle name, py::handle value);
  py::object make_json_argument(py::handle name, py::handle value);
  py::object make_reference_argument(py::handle name, py::handle reference);
  [[nodiscard]] py::object id_of(py::handle type, py::handle arguments) const;
  // An argument's first field is its kind, which has a default and so does not count as given.
  static py::object make_model(py::handle model_class, Fields fields,
                               py::handle private_fields = Py_None);

  const CoreClasses& core_;
  py::handle is_plain_class_;
  py::dict plain_classes_;
  ContentIds ids_{core_};
  py::object in_progress_ = core_.references.attr("CYCLE_TOKEN");
};

}  // namespace floe::python
