#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>

#include "model/schema.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe::eval {

// The values of literals and defaults in one attempt. A plugin may change a list or a dict, so the
// attempt works on copies, which it shares as inmanta-core shares its objects: a default list is
// new for each instance, and any other constant is one object for all its uses.
class Literals {
 public:
  // Without `can_change`, the program's own constants serve.
  Literals(const Schema& schema, ValueArena& values, bool can_change);

  Value use(Value constant) {
    const bool is_container = constant.is(Value::Tag::kList) || constant.is(Value::Tag::kDict);
    return can_change_ && is_container ? use_copy(constant) : constant;
  }

 private:
  Value use_copy(Value constant);

  ValueArena& values_;
  const bool can_change_;
  absl::flat_hash_map<uint64_t, Value> copies_;  // By Value::bits(). Unset for a default list.
};

}  // namespace floe::eval
