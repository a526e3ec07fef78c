#pragma once

#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/eval/evaluator.h"

namespace floe {

// The independent faults of an attempt that ran to its end with no late write: its errors, and
// whatever kept statements from running or instances from being complete. What merely followed from
// one of those is left out. Empty exactly if the model is valid.
std::vector<Diagnostic> find_causes(const Evaluator& attempt);

// What inmanta-core reports of an attempt with no error: the first gaps and unmatched lookups,
// whatever their causes.
std::vector<Diagnostic> find_symptoms(const Evaluator& attempt);

}  // namespace floe
