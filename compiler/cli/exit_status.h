#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace floe {

inline constexpr int kExitSuccess = 0;
inline constexpr int kExitFault = 1;
inline constexpr int kExitWrongCall = 2;

// Ends the command with kExitFault, for a cause outside the model.
struct CommandError : std::runtime_error {
  explicit CommandError(const std::string& message, std::string advice = {})
      : std::runtime_error(message), help(std::move(advice)) {}

  std::string help;
};

// Ends it with kExitWrongCall.
struct WrongCall : CommandError {
  using CommandError::CommandError;
};

}  // namespace floe
