#pragma once

#include <vector>

#include "python/extension/objects.h"
#include "python/extension/session.h"

// What Python code has to tell, as diagnostics.
namespace floe::python {

// From a list of floe_inmanta.descriptions.Note.
std::vector<Note> to_notes(const py::object& notes, Compilation& compilation);

// `failure` is a floe_inmanta.descriptions.Failure.
void report_error(Session& session, const py::object& failure);
void report_warning(Session& session, const py::str& message);

}  // namespace floe::python
