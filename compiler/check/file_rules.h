#pragma once

#include "compiler/check/inspection.h"

// Files that a model names.
namespace floe {

// For a call of `std::template`, `std::source`, `std::file` or `std::list_files` whose path is
// known. It ignores other calls. It also checks what is in a template.
void check_named_file(Inspection& in, const TypedNode& call);

}  // namespace floe
