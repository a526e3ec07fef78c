#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/flags/invocation.h"

namespace floe {

// The answer to --help, --version or a wrong call.
struct Reply {
  int status;
  std::string text;
};

std::variant<Invocation, Reply> parse_arguments(const std::vector<std::string>& arguments);

// The flags of FLOE_FLAGS and then `more`, for a compile that inmanta-core asks for.
std::variant<RunOptions, Reply> parse_flags_variable(const std::string& more);

// Shows the reply, or calls `run` with enough stack for the limits, and shows the error that ends
// it. Returns the exit status.
int parse_and_run(const std::vector<std::string>& arguments,
                  const std::function<int(const Invocation&)>& run);

}  // namespace floe
