#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compiler/check/check_options.h"
#include "compiler/daemon/daemon_options.h"
#include "compiler/diff/diff_options.h"
#include "compiler/driver/run_options.h"
#include "compiler/why/why_options.h"

namespace floe {

struct CompileOptions {
  bool watches = false;
};

struct ExportOptions {
  std::vector<std::string> core_arguments;  // The command line without floe's own flags.
};

struct DiffSideOptions {
  std::string scratch;  // The folder of its scratch copy.
};

struct CrosscheckOptions {};
struct LspOptions {};

// A command line, parsed. The type of `command` tells which command it is.
struct Invocation {
  RunOptions options;
  std::variant<CompileOptions, ExportOptions, CheckOptions, LspOptions, DiffOptions,
               DiffSideOptions, WhyOptions, CheckOrderOptions, CrosscheckOptions, DaemonOptions>
      command;

  template <typename Options>
  [[nodiscard]] const Options* as() const {
    return std::get_if<Options>(&command);
  }
  // Whether it is `compile` or `export`, which a daemon can run.
  [[nodiscard]] bool can_run_warm() const {
    return as<CompileOptions>() != nullptr || as<ExportOptions>() != nullptr;
  }
};

}  // namespace floe
