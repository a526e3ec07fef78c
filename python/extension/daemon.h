#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Adds what floe_inmanta.daemon and its clients need to the module.
void define_daemon(py::module_& module);

}  // namespace floe::python
