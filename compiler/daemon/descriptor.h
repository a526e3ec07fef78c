#pragma once

#include <vector>

#include "compiler/system/descriptor.h"

namespace floe::daemon {

// Leaves the standard ones open too.
void close_descriptors_but(int kept);

// The descriptors that are open, in order.
std::vector<int> open_descriptors();

}  // namespace floe::daemon
