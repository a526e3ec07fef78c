#pragma once

#include <absl/status/status.h>
#include <absl/status/statusor.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "compiler/diagnostics/diagnostic.h"

namespace floe::stdlib {

// Ends a call of a plugin with an error, which is reported at the call after the plugin's name.
struct PluginError : std::runtime_error {
  explicit PluginError(const std::string& message, std::string advice = {},
                       Fault kind = Fault::kPlugin)
      : std::runtime_error(message), help(std::move(advice)), fault(kind) {}

  std::string help;
  std::function<std::string()> find_help;  // As in Diagnostic.
  Fault fault;
};

// An error that is never left to Python's `std` to tell, since its try would do harm.
struct FinalError : PluginError {
  using PluginError::PluginError;
};

inline PluginError with_search_for_help(PluginError error, std::function<std::string()> search) {
  error.find_help = std::move(search);
  return error;
}

inline void require_ok(const absl::Status& status) {
  if (!status.ok()) {
    throw PluginError(std::string(status.message()));
  }
}

template <typename T>
T require_ok(absl::StatusOr<T> result) {
  require_ok(result.status());
  return *std::move(result);
}

}  // namespace floe::stdlib
