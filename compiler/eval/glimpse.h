#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>

#include "compiler/eval/step.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe::eval {

struct Machine;

// What a step that waits may write once it runs, as far as can be told without running anything.
// It may be wrong either way: it only bears on the freeze order.
struct Glimpse {
  absl::InlinedVector<VariableId, 2> lists;  // Open ones that something reads.
  absl::InlinedVector<Value*, 2> unset;      // With these slots, more could be told.
  uint32_t visits = 0;
};

// Follows the step through both sides of each open condition, lookups, the other ends of relations,
// and the implementations of the instances that it would make.
// `most_visits` bounds the nodes, and with that the recursion.
Glimpse glimpse(Machine& machine, const Step& step, uint32_t most_visits);

}  // namespace floe::eval
