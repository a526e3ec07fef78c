#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Picks the objects whose class has a finalizer.
py::list with_finalizers(const py::list& objects);

// Ends the process as C does: the buffers and exit hooks of native libraries have their turn, and
// Python's objects have none.
[[noreturn]] void exit_process(int status);

}  // namespace floe::python
