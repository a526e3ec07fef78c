#pragma once

#include <absl/functional/function_ref.h>

#include "model/dump/json_writer.h"
#include "model/value.h"

namespace floe {

// Writes a value as the dump spells it. Of an instance or a plugin's object, `write_marker` writes
// the one key and its value.
void write_value(Value value, JsonWriter& json, absl::FunctionRef<void(Value)> write_marker);
// The same, with a marker too for each value inside it that `is_marked`.
void write_value(Value value, JsonWriter& json, absl::FunctionRef<void(Value)> write_marker,
                 absl::FunctionRef<bool(Value)> is_marked);

}  // namespace floe
