#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Makes the resource of each instance, and adds it to the exporter and to `made`, by instance.
// `plan` is the floe_inmanta.export.plan.Plan of their class, and hears of every error.
void build_resources(py::handle plan, const py::list& instances, const py::dict& made);

}  // namespace floe::python
