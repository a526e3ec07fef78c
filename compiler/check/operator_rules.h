#pragma once

#include <string_view>

#include "compiler/check/inspection.h"

// Operands that an operator, a condition or a loop cannot take.
namespace floe {

// Whether it is a variable with a literal value, which the code around it tests. That it has no
// other value today is no mistake.
bool is_tested_setting(const TypedNode& value);
// "NEED, and this is of the type ...", at the value.
Diagnostic wrong_kind_error(const Inspection& in, const TypedNode& value, std::string_view need);
// Reports a value that has none of these kinds, and then gives false.
bool require_kinds(Inspection& in, const TypedNode& value, Kinds kinds, std::string_view need,
                   std::string_view help = {});

// For an `if`, an `implement`, `?:`, `and`, `or` and `not`.
void check_conditions(Inspection& in, const TypedNode& node);
// For a loop or a comprehension.
void check_iterable(Inspection& in, const TypedNode& node);
void check_operands(Inspection& in, const TypedNode& chain);
void check_subscript(Inspection& in, const TypedNode& node);
void check_cast(Inspection& in, const TypedNode& node);

}  // namespace floe
