#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Calls `listener(event, arguments)` for each of Python's audit events that `events` names. With
// None, it calls nothing. An audit hook in Python would slow down each call of id().
void listen_to_audit(py::object listener, const py::iterable& events);

}  // namespace floe::python
