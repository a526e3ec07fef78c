#pragma once

#include <optional>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/syntax/ast.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// The value of a literal, or of a list or dict of literals. Empty for anything else. A literal past
// a limit is reported, and gives null.
std::optional<Value> fold_constant(const ast::Expression& expression, ValueArena& values,
                                   Diagnostics& diagnostics);

}  // namespace floe
