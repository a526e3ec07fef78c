#pragma once

#include <pybind11/pybind11.h>

namespace floe::python {

// What floe_inmanta/scratch.py and record.py use of a scratch copy.
void define_scratch_copy(pybind11::module_& module);

}  // namespace floe::python
