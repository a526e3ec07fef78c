#pragma once

#include <optional>
#include <set>
#include <string>

#include "tests/scheduler/graphs/interpreter.h"
#include "tests/scheduler/graphs/program.h"

// Two judges of a result. They evaluate by fixpoint, and share no code with any scheduler.
namespace floe::graphs {

// The answer of every freeze order that ends with no late write, stall or broken bound.
// Exponential in the number of lists.
std::set<Answer> brute_force(const Program& program);

// Checks a final attempt: every blocking reader saw the final list, every statement ran once or is
// stalled for a reason, and the lists hold exactly what the statements put there.
std::optional<std::string> replay(const Program& program, const Execution& execution);

}  // namespace floe::graphs
