#pragma once

#include <absl/status/statusor.h>

#include <compare>
#include <cstdint>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

enum class Arithmetic : uint8_t { kAdd, kSubtract, kMultiply, kDivide, kModulo, kPower };

// Computes as Python does, on numbers, and for kAdd on two strings. Neither operand may be unknown.
// An error's message is fit for a diagnostic; operands of the wrong type give kInvalidArgument.
absl::StatusOr<Value> compute(Arithmetic op, Value left, Value right, ValueArena& values);

// Exact, also between a large integer and a float. Both must be numbers.
std::partial_ordering compare_numbers(Value left, Value right);

// Python's float() of a number. It fails for an integer beyond the range of floats.
absl::StatusOr<double> to_float(Value number);

}  // namespace floe
