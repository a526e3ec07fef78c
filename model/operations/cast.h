#pragma once

#include <absl/status/statusor.h>

#include <string_view>

#include "model/schema.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// The language's `string(x)`, `int(x)`, `float(x)`, `number(x)` and `bool(x)`. An unknown stays.
absl::StatusOr<Value> cast(Type::Base target, Value value, ValueArena& values);

// Python's int(text).
absl::StatusOr<Value> parse_integer(std::string_view text, ValueArena& values);

// Python's float(text).
absl::StatusOr<double> parse_float(std::string_view text);

}  // namespace floe
