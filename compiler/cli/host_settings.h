#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace floe {

enum class Warnings : uint8_t { kWarn, kIgnore, kError };

// The flags that concern plugins too.
struct HostSettings {
  std::optional<std::string> environment;
  int verbosity = 0;  // How often -v was given.
  bool extended_errors = false;
  Warnings warnings = Warnings::kWarn;
  // How plugins reach the orchestrator, by flag without its dashes: "server_address",
  // "server_port", "username", "password", "ssl" (as "true") and "ssl-ca-cert".
  std::map<std::string, std::string> server;
};

}  // namespace floe
