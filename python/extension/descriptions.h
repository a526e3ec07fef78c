#pragma once

#include <pybind11/pybind11.h>

#include "compiler/driver/compilation.h"
#include "compiler/project/project.h"
#include "model/schema.h"

// The compiler's data as the named tuples of floe_inmanta/descriptions.py.
namespace floe::python {

pybind11::object describe_type(const Type& type);
// None for a span with no place.
pybind11::object describe_place(Span span, const SourceMap& sources);
pybind11::object describe_project(const Project& project, const SourceMap& sources);
pybind11::object describe_schema(const Compilation& compilation);
pybind11::object describe_diagnostic(const Diagnostic& diagnostic, const SourceMap& sources);

}  // namespace floe::python
