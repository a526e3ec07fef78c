#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>
#include <span>
#include <utility>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/plugins/plugin.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"

namespace floe::eval {

// Runs plugins and casts. A plugin that misses a value is queued again when the value arrives.
class Calls {
 public:
  struct Parts {
    const Program& program;
    CompileState& compile;
    Scheduler& scheduler;
    Controls& controls;
    ValueArena& values;
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    Reads& reads;
    Expressions& expressions;
    ConstraintChecker& constraints;
    Construction& construction;
  };

  explicit Calls(const Parts& parts) : parts_(parts) {}

  // False if the step has to wait.
  bool run(WaiterId id);
  // In a typedef's constraint, where nothing can wait.
  Value call_at_once(const Node& node, Frame& frame, std::span<const Value> operands);

  // Whether a call is paused, and no step may run before it has ended.
  [[nodiscard]] bool is_paused_alone() const { return pause_ == Pause::kAlone; }
  // How many calls may have had an effect.
  [[nodiscard]] uint64_t effects() const { return effects_; }
  // Set if every provider declined a call, which ends the attempt.
  [[nodiscard]] const std::optional<PythonRequired>& declined() const { return declined_; }

 private:
  class Try;

  // Ready or failed, or pending if the step `id` now waits.
  Value call(const Node& node, Frame& frame, std::span<const Value> operands, WaiterId id);
  Value call_plugin(const CallNode& node, Try& attempt);
  // Whether an error, or an attempt that cannot be undone, rules out any further effect.
  bool are_effects_over();
  // Whether to write an attribute may call a plugin that is not pure.
  bool has_impure_constraint();
  // False if none is missing any more.
  bool wait_for_next(WaiterId id, Retry& retry);

  const Parts parts_;
  uint64_t effects_ = 0;
  absl::flat_hash_map<const CallNode*, uint32_t> failures_;
  std::optional<PythonRequired> declined_;
  Pause pause_ = Pause::kNever;  // That of the call that is paused, if one is.
  std::optional<bool> has_impure_constraint_;
  std::optional<bool> may_restart_;
};

}  // namespace floe::eval
