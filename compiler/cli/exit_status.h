#pragma once

#include "compiler/system/command_error.h"

namespace floe {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFault = 1;
inline constexpr int kExitWrongCall = 2;

// Ends the command with kExitWrongCall. Any other CommandError ends it with kExitFault.
struct WrongCall : CommandError {
  using CommandError::CommandError;
};

}  // namespace floe
