#pragma once

#include <cstddef>
#include <span>
#include <string>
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

  // All that plugins have printed.
  std::string take_output() { return std::move(output_); }
  [[nodiscard]] size_t memory_bytes() const { return output_.capacity(); }

 private:
  class Try;

  // Ready or failed, or pending if the step `id` now waits.
  Value call(const Node& node, Frame& frame, std::span<const Value> operands, WaiterId id);
  // False if none is missing any more.
  bool wait_for_next(WaiterId id, Retry& retry);

  Machine& machine_;
  std::string output_;
};

}  // namespace floe::eval
