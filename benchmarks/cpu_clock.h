#pragma once

#include <ctime>

namespace floe {

// The CPU time of this process so far, user and system.
inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace floe
