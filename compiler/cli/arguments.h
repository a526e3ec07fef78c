#pragma once

#include <string>
#include <variant>
#include <vector>

#include "compiler/cli/options.h"

namespace floe {

// The answer to --help, --version or a wrong call.
struct Reply {
  int status;
  std::string text;
};

std::variant<Options, Reply> parse_arguments(const std::vector<std::string>& arguments);

// Those of FLOE_FLAGS and then `more`, for a compile that inmanta-core asks for.
std::variant<Options, Reply> parse_flags_variable(const std::string& more);

// The flags that give another floe the same limits.
std::vector<std::string> limit_flags(const CompilationOptions& options);

}  // namespace floe
