#pragma once

#include <absl/status/status.h>

#include <cstddef>
#include <string_view>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

struct ParsedJson {
  Value value;          // Unset after a fault.
  absl::Status status;  // Out of range for a number that no float holds.
  size_t offset = 0;    // Where the fault is, in bytes.
};

// As Python's json.loads(). It may throw LimitExceeded.
ParsedJson read_json(std::string_view text, ValueArena& values);

}  // namespace floe
