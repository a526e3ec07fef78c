#pragma once

#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <span>

#include "compiler/eval/error_state.h"
#include "compiler/plan/node.h"
#include "compiler/plugins/plugin.h"
#include "compiler/runtime/frame.h"

// Named arguments, as calls, lookups and constructors take them. Each gives false after an error.
namespace floe::eval {

using Keywords = absl::InlinedVector<Keyword, 4>;

bool gather_keywords(ErrorState& errors, ValueArena& values, const ArgumentsNode& node,
                     Frame& frame, std::span<const Value> operands, Keywords& keywords);
// `spread` is the value of the node's `**` argument at `operand`.
bool add_spread(ErrorState& errors, ValueArena& values, const Node& node, size_t operand,
                Frame& frame, Value spread, Keywords& keywords);

}  // namespace floe::eval
