#pragma once

#include <absl/status/status.h>

#include <string>
#include <string_view>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// Python's str() and repr() of a value as inmanta-core holds it, so null is `null` and true `True`.
void append_str(std::string& out, Value value);
void append_repr(std::string& out, Value value);

// Meters the work and memory of the text of a list or dict, which can be far larger than the value.
// Call it first. As Python does, it refuses an integer of too many digits.
absl::Status pay_for_text(Value value, ValueArena& values);

// Python's repr() of a string and of a float.
void append_quoted(std::string& out, std::string_view text);
void append_float(std::string& out, double number);

// Python's ascii() of a value, given its repr().
void append_ascii(std::string& out, std::string_view repr);

// Appends one field of an f-string, or with no conversion and no spec one `{{ }}`. A whole float
// shows as an integer. The value is neither unknown nor foreign.
absl::Status append_interpolated(std::string& out, Value value, char conversion,
                                 std::string_view spec);

// For messages: the value as a model would spell it, cut short if it is long. An instance shows as
// its entity and index key, such as `Host[name="web"]`, or else as `Host(...)`. What has a secret
// name is masked.
std::string describe(Value value);
std::string describe_string(std::string_view text);
// The same in full and unmasked, with entities in their namespaces, and the first attributes of an
// instance that has no index. Only a long chain of keys is cut short.
std::string spell(Value value);

// For messages: "a string", "an int", "null", "an instance of `std::Host`".
std::string describe_type(Value value);

}  // namespace floe
