#pragma once

#include <vector>

#include "compiler/check/finding.h"
#include "compiler/driver/compilation.h"

namespace floe {

// For a compilation that has stopped after its plan: its errors, and the warnings in the project's
// own files that no comment turns off. They are in the order of files and lines.
std::vector<Finding> check(const Compilation& compilation);

}  // namespace floe
