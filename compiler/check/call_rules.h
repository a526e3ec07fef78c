#pragma once

#include "compiler/check/inspection.h"

namespace floe {

// Matches the arguments of a plugin to its signature: their number, their names and their types.
void check_call(Inspection& in, const TypedNode& call);

}  // namespace floe
