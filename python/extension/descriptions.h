#pragma once

#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"
#include "model/schema.h"
#include "model/secrets.h"
#include "python/extension/objects.h"

// The compiler's data as the tuples of floe_inmanta/descriptions.py.
namespace floe::python {

class ValueBridge;

py::object tuple_class(const char* name);
// Messages quote the user's files, which need not be UTF-8.
py::object message_text(const std::string& message);
py::object describe_type(const Type& type);
// None for a span with no place.
py::object describe_place(Span span, const SourceMap& sources);
py::object describe_project(const Project& project);
// Without a bridge, it leaves out the values.
py::object describe_diagnostic(Diagnostic diagnostic, const SourceMap& sources,
                               const Secrets& secrets, ValueBridge* bridge);

}  // namespace floe::python
