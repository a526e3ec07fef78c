#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "compiler/eval/calls.h"
#include "compiler/eval/campaign.h"
#include "compiler/eval/constraints.h"
#include "compiler/eval/construction.h"
#include "compiler/eval/damage.h"
#include "compiler/eval/foresight.h"
#include "compiler/eval/frame.h"
#include "compiler/eval/literals.h"
#include "compiler/eval/lookups.h"
#include "compiler/eval/operators.h"
#include "compiler/eval/promises.h"
#include "compiler/eval/secret_values.h"
#include "compiler/eval/steps.h"
#include "compiler/eval/stranded.h"
#include "compiler/eval/streams.h"
#include "compiler/plan/program.h"
#include "model/instance_store.h"
#include "model/value_arena.h"
#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

// The parts of one attempt. They call one another as the language's constructs nest. Those with no
// state are functions: see expressions.h, paths.h, choices.h, comprehensions.h and statements.h.
struct Machine {
  Machine(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
          Campaign& campaign);

  // Counts one piece of work against the limits.
  void tick() {
    values.charge(1);
    if (--ticks_to_checkpoint == 0) [[unlikely]] {
      checkpoint();
    }
  }
  void checkpoint();
  [[nodiscard]] size_t memory_bytes() const;

  Value fail(const Node& node, const Frame& frame, Diagnostic error) {
    return damage.fail(node, frame.self, std::move(error));
  }
  // With the error at the node itself.
  Value fail(const Node& node, const Frame& frame, Fault fault, std::string message) {
    return fail(node, frame, damage.error_at(node, fault, std::move(message)));
  }

  const Program& program;
  const SchedulerStats& stats;
  Campaign& campaign;
  ValueArena values;
  Scheduler& scheduler;
  Controls controls;
  Damage damage;
  Frames frames;
  Steps steps;
  Literals literals;
  Operators operators;
  ConstraintChecker constraints;
  Streams streams;
  InstanceStore store;
  Promises promises;
  Foresight foresight;
  Construction construction;
  StrandedConstructors stranded;
  Lookups lookups;
  Calls calls;
  SecretValues secrets;
  absl::flat_hash_set<std::pair<RelationId, Site>> ordered_reads;  // As in Snapshot.
  uint32_t ticks_to_checkpoint = 1;
};

}  // namespace floe::eval
