#pragma once

#include <cstdint>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"

namespace floe {

// A variable or a lookup, then attributes, keys and lookups in any order, which is more than a
// model may write. `file` owns the result, which is null after an error.
ast::ExpressionPtr parse_path(const SourceFile& source, uint32_t max_nesting, ast::File& file,
                              Diagnostics& diagnostics);

}  // namespace floe
