#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"

namespace floe {

// Whether the file is UTF-8. If not, adds an error of the kind `fault` that says where.
bool check_utf8(const SourceFile& file, Fault fault, Diagnostics& diagnostics);

}  // namespace floe
