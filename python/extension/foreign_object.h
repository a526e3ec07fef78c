#pragma once

#include <memory>

#include "model/value.h"
#include "python/extension/objects.h"

namespace floe::python {

class Session;

// For a reference, or any other object of a plugin's own. All must outlive the result.
std::unique_ptr<Opaque> make_foreign_object(py::handle object, Session& session, py::handle model);

}  // namespace floe::python
