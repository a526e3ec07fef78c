#pragma once

#include <cstdint>

#include "model/value.h"

namespace floe {

// What it costs of the step limit to hash or search a value.
inline uint64_t steps_to_read(Value value) {
  constexpr uint64_t kBytesPerStep = 256;
  return value.weight() / kBytesPerStep;
}

}  // namespace floe
