#pragma once

#include <cstdint>

#include "scheduler/internal/freeze_key.h"

namespace floe {

// A trace is a file of these, as they lie in memory. It is read on the machine that wrote it.
struct TraceEvent {
  enum class Kind : uint8_t { kInsert, kMove, kRemove, kFreeze };

  Kind kind;
  uint32_t list;              // Dense, counted from 0.
  scheduling::FreezeKey key;  // For kInsert and kMove.
};

}  // namespace floe
