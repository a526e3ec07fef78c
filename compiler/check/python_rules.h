#pragma once

#include "compiler/check/inspection.h"

// What a module's Python asks of the model.
namespace floe {

// For the entities of one file: what the `@resource` classes of its module would read of them.
void check_resource_classes(Inspection& in, const Namespace& space);

// For the types that the plugins of a module name. It reads the whole module.
void check_annotations(ModuleCode& code, const Module& module, const Types& types,
                       Findings& findings);

// For the Python files that have been read.
void check_python_syntax(ModuleCode& code, Findings& findings);

}  // namespace floe
