#pragma once

#include <cstdint>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "model/arena.h"

namespace floe {

// Parses one file in linear time, with a stack that grows only with `max_nesting`. It goes on after
// an error, but then only the imports of the result may be used. That points into `source` and
// `arena`.
ast::File parse(const SourceFile& source, uint32_t max_nesting, Arena& arena,
                Diagnostics& diagnostics);

// The whole tree of a file in which parse() has found an error, also in linear time. What is broken
// in it hides only itself.
ast::File salvage(const SourceFile& source, uint32_t max_nesting, Arena& arena);

}  // namespace floe
