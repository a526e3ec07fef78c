#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// As `[resource.serialize() for resource in resources]`, with each `requires` sorted.
py::list serialize_resources(const py::list& resources);

}  // namespace floe::python
