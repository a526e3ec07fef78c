#pragma once

// The Inmanta compiler as a library: sources in, a model or diagnostics out. It runs no Python.

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/api/model.h"
#include "compiler/api/plugin.h"

namespace floe::compiler {

// Each does what the `floe compile` flag of its name does, and has that flag's default.
struct Limits {
  std::optional<uint32_t> max_restarts;
  std::optional<uint32_t> max_memory;  // In MiB.
  std::optional<uint64_t> max_steps;
  std::optional<uint32_t> max_depth;
  std::optional<uint32_t> max_nesting;  // The calling thread needs 6 KiB of stack for each level.
  std::optional<uint32_t> max_integer_bits;
  std::optional<uint32_t> max_regex_steps;
};

// The rules in which releases of inmanta-core differ.
struct Dialect {
  // Which default an entity inherits when a later parent overrides what it shares with the first.
  enum class Inheritance : uint8_t {
    kFirstParent,  // The shared one, as in inmanta-core 18.0 to 18.2, and 19.
    kAncestry,     // The later parent's, as in later releases of 18, and 20.
  };

  Inheritance inheritance = Inheritance::kFirstParent;
};

struct Request {
  // Model text by namespace, with "__config__" for the main file. `std` is built in.
  std::map<std::string, std::string> sources;
  // Read if there are no sources: a project folder, or a single `.cf` file.
  std::filesystem::path project = ".";
  // The site-packages folders that hold the project's v2 modules.
  std::vector<std::filesystem::path> python_path;
  // What `std::environment()` gives.
  std::optional<std::string> environment;
  // By full name, such as "net::address". The namespace must exist, if only as an empty source.
  // A plugin replaces one of `std` that has its name.
  std::map<std::string, Plugin> plugins;
  Limits limits;
  // Without it, that of the inmanta-core on `python_path`, or else the default one.
  std::optional<Dialect> dialect{};
};

struct Diagnostic {
  bool is_error = true;  // Otherwise it is a warning.
  std::string message;   // For people: the wording may change.
  std::string file;      // Empty if it has no place in a file.
  uint32_t line = 0;     // From 1.
  uint32_t column = 0;   // From 1, in code points.
  std::string rendered;  // As `floe compile` shows it, with excerpts and notes but no colour.
};

struct Result {
  std::optional<Model> model;           // Empty exactly if a diagnostic is an error.
  std::vector<Diagnostic> diagnostics;  // Warnings, then errors with the causes first.
  std::string output;                   // What `std::print` wrote.
};

// Compiles on the calling thread. Compiles share nothing, so any number can run at once.
// A fault in the model or project is a diagnostic. std::bad_alloc passes through, as does anything
// but an Error that a plugin throws.
Result compile(const Request& request);

}  // namespace floe::compiler
