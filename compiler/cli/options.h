#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compiler/cli/host_settings.h"
#include "compiler/driver/compilation.h"

namespace floe {

inline constexpr const char* kVersion = "0.3.0";

enum class Command : uint8_t {
  kCompile,
  kCheck,
  kCheckOrder,
  kLsp,
  kDiff,
  kDiffSide,
  kWhy,
  kExport,
  kCrosscheck,
  kStartDaemon,
  kShowDaemon,
  kStopDaemon
};

enum class Format : uint8_t { kText, kJson, kGithub, kMarkdown };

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

struct DiffOptions {
  std::vector<std::string> operands;
  std::vector<std::string> patterns;  // Of --only.
  bool has_resources = false;
  bool has_variables = false;
};

// A command line, parsed.
struct Options {
  Command command = Command::kCompile;
  CompilationOptions compilation;  // Without hosts and callbacks.
  HostSettings settings;
  Outputs outputs;
  bool watches = false;
  Format format = Format::kText;
  std::vector<std::string> paths;  // For `check`, as are the next two.
  std::vector<std::string> ignored_warnings;
  bool fixes = false;
  DiffOptions diff;
  std::string scratch;  // For `diff-side`: the folder of its scratch copy.
  bool shows_secrets = false;
  std::string question;                     // For `why`.
  uint32_t idle_seconds = 3600;             // After which a daemon ends.
  uint32_t seeds = 8;                       // For `check-order`.
  std::vector<std::string> core_arguments;  // For `export`: the line without floe's own flags.
};

}  // namespace floe
