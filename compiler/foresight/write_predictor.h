#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/operators.h"
#include "compiler/runtime/step.h"
#include "model/instance_store.h"
#include "model/value.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

// All of an attempt that a prediction may use. Nothing in it can run a statement or a plugin.
struct AttemptView {
  const Program& program;
  const std::vector<bool>& is_read;  // By relation.
  Scheduler& scheduler;
  Frame& globals;
  Operators& operators;
  InstanceStore& store;
};

// What a step that waits may write once it runs, as far as can be told without running anything.
// It may be wrong either way: it only affects the freeze order.
struct Prediction {
  absl::InlinedVector<VariableId, 2> lists;  // The open lists that something reads.
  absl::InlinedVector<Value*, 2> unset;      // With these slots, more could be told.
  uint32_t visits = 0;
};

// Follows the step through both sides of each open condition, lookups, the other ends of relations,
// and the implementations of the instances that it would make.
// `most_visits` bounds the nodes, and with that the recursion.
Prediction predict_writes(const AttemptView& attempt, const Step& step, uint32_t most_visits);

}  // namespace floe::eval
