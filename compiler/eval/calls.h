#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "compiler/eval/frame.h"
#include "compiler/eval/step.h"
#include "compiler/plan/node.h"

namespace floe::eval {

struct Machine;

// Runs plugins and casts. A plugin that misses a value is queued again when the value arrives.
class Calls {
 public:
  explicit Calls(Machine& machine) : machine_(machine) {}

  // False if the step has to wait.
  bool run(WaiterId id);
  // In a typedef's constraint, where nothing can wait.
  Value call_at_once(const Node& node, Frame& frame, std::span<const Value> operands);

  // How many calls may have had an effect.
  [[nodiscard]] uint64_t effects() const { return effects_; }
  // Set if every provider declined a call, which ends the attempt.
  [[nodiscard]] const std::optional<PythonRequired>& declined() const { return declined_; }

 private:
  class Try;

  // Ready or failed, or pending if the step `id` now waits.
  Value call(const Node& node, Frame& frame, std::span<const Value> operands, WaiterId id);
  Value call_plugin(const CallNode& node, Try& attempt);
  // False if none is missing any more.
  bool wait_for_next(WaiterId id, Retry& retry);

  Machine& machine_;
  uint64_t effects_ = 0;
  absl::flat_hash_map<const CallNode*, uint32_t> failures_;
  std::optional<PythonRequired> declined_;
};

}  // namespace floe::eval
