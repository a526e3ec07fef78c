#pragma once

#include "python/extension/objects.h"

namespace floe::python {

void define_export(py::module_& module);

}  // namespace floe::python
