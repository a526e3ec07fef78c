#pragma once

#include <absl/status/status.h>

#include <string>
#include <string_view>

#include "model/value.h"

namespace floe {

// Python's str() and repr() of a value as inmanta-core holds it, so null is `null` and true `True`.
void append_str(std::string& out, Value value);
void append_repr(std::string& out, Value value);

// Appends one field of an f-string, or with no conversion and no spec one `{{ }}`. A whole float
// shows as an integer. The value is neither unknown nor a reference.
absl::Status append_interpolated(std::string& out, Value value, char conversion,
                                 std::string_view spec);

// For messages: the value as a model would spell it, cut short if it is long. An instance shows as
// its entity and index key, such as `Host[name="web"]`, or else as `Host(name="web", ...)`.
std::string describe(Value value);

// For messages: "a string", "an int", "null", "an instance of `std::Host`".
std::string describe_type(Value value);

}  // namespace floe
