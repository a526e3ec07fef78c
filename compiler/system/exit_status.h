#pragma once

#include "compiler/system/command_error.h"

namespace floe {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFault = 1;
inline constexpr int kExitWrongCall = 2;
// For `floe diff`, as in diff(1).
inline constexpr int kExitChanged = 1;
inline constexpr int kExitNotCompared = 2;

// Ends the command with kExitWrongCall. Any other CommandError ends it with kExitFault, or a diff
// with kExitNotCompared.
struct WrongCall : CommandError {
  using CommandError::CommandError;
};

}  // namespace floe
