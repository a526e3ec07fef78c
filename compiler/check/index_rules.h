#pragma once

#include "compiler/check/inspection.h"

// Keys that do not suit an index.
namespace floe {

// For a lookup on an entity or on a relation.
void check_lookup(Inspection& in, const TypedNode& lookup);
// The planner lets a nested constructor leave out one key, which its owner may not give after all.
void check_owner_gives_key(Inspection& in, const TypedNode& constructor);

}  // namespace floe
