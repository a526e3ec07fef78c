#pragma once

#include <cstdint>

namespace floe {

// Of `floe daemon`.
struct DaemonOptions {
  enum class Action : uint8_t { kStart, kStatus, kStop };

  Action action = Action::kStatus;
  uint32_t idle_seconds = 3600;  // After this long without a compile, the daemon ends.
};

}  // namespace floe
