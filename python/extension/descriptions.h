#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"
#include "model/schema.h"
#include "python/extension/objects.h"

// The compiler's data as the tuples of floe_inmanta/descriptions.py.
namespace floe::python {

class ValueBridge;

py::object tuple_class(const char* name);
py::object describe_type(const Type& type);
// None for a span with no place.
py::object describe_place(Span span, const SourceMap& sources);
py::object describe_project(const Project& project);
// Without a bridge, it leaves out the values.
py::object describe_diagnostic(const Diagnostic& diagnostic, const SourceMap& sources,
                               ValueBridge* bridge);

}  // namespace floe::python
