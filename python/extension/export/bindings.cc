#include "python/extension/export/bindings.h"

#include "python/extension/export/json.h"
#include "python/extension/export/requirements.h"
#include "python/extension/export/resources.h"
#include "python/extension/export/serialize.h"

namespace floe::python {

void define_export(py::module_& module) {
  module.def("build_resources", &build_resources);
  module.def("link_requirements", &link_requirements);
  module.def("resolve_requirements", &resolve_requirements);
  module.def("has_cycle", &has_cycle);
  module.def("serialize_resources", &serialize_resources);
  module.def("export_json", [](py::handle value, py::handle encode_other) {
    return export_json(CoreClasses(), value, encode_other);
  });
}

}  // namespace floe::python
