#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "compiler/driver/compilation.h"

namespace floe {

inline constexpr const char* kVersion = "0.3.0";

enum class Format : uint8_t { kText, kJson, kGithub, kMarkdown };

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

// What `floe compile` writes. An empty path asks for nothing, and "-" is standard output.
struct Outputs {
  std::string dump;
  std::string stats_json;
  std::string trace;
  std::string compile_data;
  bool stats = false;
  bool profile = false;
  bool suggest_policy = false;
  bool has_answer = false;  // The command has an answer of its own for standard output.
};

// What the commands that load or compile a project have in common.
struct RunOptions {
  CompilationOptions compilation;  // Without hosts and callbacks.
  HostSettings settings;
  Outputs outputs;
  bool shows_secrets = false;
};

}  // namespace floe
