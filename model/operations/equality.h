#pragma once

#include <cstdint>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// The language's `==`, which is Python's: 1 == 1.0 == true, and the order in a dict is ignored.
bool equal(Value left, Value right);
// The same, for a model that pays for what is really compared.
bool equal(Value left, Value right, ValueArena& values);

// Equality as an index sees it, which is that of Python's repr(): 1, 1.0 and true all differ, and
// so do dicts in another order.
bool same_key(Value left, Value right);

// Agrees with same_key(), and is the same in every attempt and process. An instance hashes as its
// identity.
uint64_t stable_hash(Value value);

// Python's bool(), with null false.
bool is_truthy(Value value);

}  // namespace floe
