#pragma once

#include <optional>

#include "compiler/syntax/ast.h"
#include "compiler/types/typed_node.h"
#include "compiler/types/value_type.h"

namespace floe {

// The doubts of all operands. A plugin that is given an unknown, for one, does not run.
Doubts doubts_of_operands(const TypedNode& node);

// The type of a node that names nothing, such as a list, a cast or a sum, from its operands' types.
ValueType type_of_operation(const TypedNode& node);

// The type of `left op right`. Empty if the operator refuses all such operands.
std::optional<ValueType> type_of_operation(ast::Operator op, const ValueType& left,
                                           const ValueType& right);

}  // namespace floe
