#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Adds what floe_inmanta.core.shortcuts needs to the module.
void define_shortcuts(py::module_& module);

}  // namespace floe::python
