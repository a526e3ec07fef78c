#pragma once

#include "python/extension/objects.h"

// A resource has its requirements twice: as ids in `requires`, and as resources in
// `resource_requires`. Both are Python sets.
namespace floe::python {

// Fills both from the model. `made` has the resources by instance. It gives the instances that
// require an unknown, and those that require something but no resource.
py::list link_requirements(const py::dict& made);

// Makes both agree with what the dependency managers have left in `requires`. `resources` is by id.
// `find_id(resource, item)` gives the key for an item that is no key, nor a resource that has one.
void resolve_requirements(const py::dict& resources, py::handle find_id);

// Whether one of the resources reaches a cycle through `resource_requires`.
bool has_cycle(const py::list& resources);

}  // namespace floe::python
