#pragma once

#include "model/value.h"

namespace floe::eval {

struct Machine;

// The value for one use of a literal or a default. Where a plugin could change it, that is a copy.
Value use_literal(Machine& machine, Value literal);

}  // namespace floe::eval
