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

}  // namespace floe
