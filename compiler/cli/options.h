#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "compiler/cli/host_settings.h"
#include "compiler/driver/compilation.h"

namespace floe {

enum class Command : uint8_t { kCompile, kCheckOrder, kPythonOnly };

// What `floe compile` writes. An empty path asks for nothing, and "-" is standard output.
struct Outputs {
  std::string dump;
  std::string stats_json;
  std::string trace;
  std::string compile_data;
  bool stats = false;
  bool profile = false;
  bool suggest_policy = false;
};

// A command line, parsed.
struct Options {
  Command command = Command::kCompile;
  std::string command_name;
  CompilationOptions compilation;  // Without hosts and callbacks.
  HostSettings settings;
  Outputs outputs;
  uint32_t seeds = 8;  // For `check-order`.
};

}  // namespace floe
