#pragma once

#include "compiler/check/inspection.h"

// Comparisons whose result the type of an attribute decides.
namespace floe {

// Warns if a value of the declared type never equals the other, and then gives false.
bool check_may_equal(Inspection& in, const ValueType& declared, const TypedNode& other);

// For `==`, `!=` and `in`.
void check_comparison(Inspection& in, const TypedNode& chain);

}  // namespace floe
