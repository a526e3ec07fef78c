#pragma once

#include <string>
#include <vector>

namespace floe::daemon {

// Words hold no null byte, as they come from a command line or an environment.
using Words = std::vector<std::string>;

}  // namespace floe::daemon
