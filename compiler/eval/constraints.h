#pragma once

#include <array>
#include <utility>

#include "compiler/eval/frame.h"
#include "compiler/plan/node.h"
#include "model/type_check.h"

namespace floe::eval {

struct Machine;

// A constraint reads only the value that it checks, so it is evaluated on the spot, with no steps.
class ConstraintChecker final : public Constraints {
 public:
  explicit ConstraintChecker(Machine& machine) : machine_(machine) {}

  Value satisfies(const Typedef& type, Value value) override;
  // Reports each default that its own type refuses.
  void check_defaults();

 private:
  Value compute(const Node& expression, Frame& frame);
  Value compute_logic(const Node& node, Frame& frame);
  Value compute_conditional(const Node& node, Frame& frame);
  Value compute_comprehension(const LoopNode& node, Frame& frame);

  Machine& machine_;
  // The same few strings meet the same constraints again and again.
  std::array<std::pair<const Typedef*, Value>, 256> satisfied_{};
};

}  // namespace floe::eval
