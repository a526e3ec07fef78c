#pragma once

#include "python/extension/objects.h"

namespace floe::python {

// Has `callback(is_prompt)` called before Python starts a process, prompts or opens the terminal.
// None stops that.
void watch_for_exposure(py::object callback);

}  // namespace floe::python
