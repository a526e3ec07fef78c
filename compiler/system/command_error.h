#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace floe {

// Ends the command with a failure, for a cause outside the model.
struct CommandError : std::runtime_error {
  explicit CommandError(const std::string& message, std::string advice = {})
      : std::runtime_error(message), help(std::move(advice)) {}

  std::string help;
};

}  // namespace floe
