#pragma once

#include <optional>

#include "compiler/std/invocation.h"
#include "model/value.h"

namespace floe::stdlib {

// pydantic's constrained types. The parameters, such as {"gt": 0}, are the third argument.
bool satisfies_conint(Invocation& in, Value value);
bool satisfies_confloat(Invocation& in, Value value);
bool satisfies_constr(Invocation& in, Value value);

// What pydantic makes of a value where it wants an int or a float, and is not strict.
std::optional<Value> coerce_to_integer(Invocation& in, Value value);
std::optional<Value> coerce_to_float(Invocation& in, Value value);

}  // namespace floe::stdlib
