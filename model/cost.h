#pragma once

#include <cstdint>

#include "model/value.h"

namespace floe {

// The most that an operation needs outside the arena, for each byte of a string or item of a list.
inline constexpr uint64_t kWorkingBytesPerByte = 6;
inline constexpr uint64_t kWorkingBytesPerItem = 64;

// What it costs of the step limit to hash or search a value.
inline uint64_t steps_to_read(Value value) {
  constexpr uint64_t kBytesPerStep = 256;
  return value.weight() / kBytesPerStep;
}

}  // namespace floe
