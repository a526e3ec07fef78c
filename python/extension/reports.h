#pragma once

#include "python/extension/objects.h"
#include "python/extension/session.h"

// What Python code has to tell, as diagnostics.
namespace floe::python {

// `failure` is a floe_inmanta.descriptions.Failure.
void report_error(Session& session, const py::object& failure);
void report_warning(Session& session, const py::str& message);

}  // namespace floe::python
