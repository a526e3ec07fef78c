#pragma once

#include <string>
#include <vector>

namespace floe {

// Runs `floe ARGUMENTS...`, and returns its exit status. It may instead replace this process with
// Python, or end it as a daemon's child has ended. Only signals that have their default action get
// a handler.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace floe
