#pragma once

#include <functional>

#include "tests/scheduler/graphs/program.h"

namespace floe::graphs {

// Removes and simplifies the parts of `program` for as long as `fails` holds.
Program shrink(Program program, const std::function<bool(const Program&)>& fails);

}  // namespace floe::graphs
