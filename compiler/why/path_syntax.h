#pragma once

#include <cstdint>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "model/arena.h"

namespace floe {

// A variable or a lookup, then attributes, keys and lookups in any order, which is more than a
// model may write. `arena` holds the result, which is null after an error.
ast::ExpressionPtr parse_path(const SourceFile& source, uint32_t max_nesting, Arena& arena,
                              Diagnostics& diagnostics);

}  // namespace floe
