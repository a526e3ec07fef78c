#pragma once

#include <array>
#include <span>
#include <utility>

#include "compiler/eval/constraint_evaluator.h"
#include "compiler/eval/parts.h"

namespace floe::eval {

// The constraints of a compile, which may call any plugin and report their errors.
class ConstraintChecker final : public ConstraintEvaluator {
 public:
  struct Parts {
    const Program& program;
    ValueArena& values;
    WorkMeter& meter;
    ErrorState& errors;
    Literals& literals;
    Calls& calls;
  };

  ConstraintChecker(const Parts& parts, Frames& frames, Operators& operators);

  Value satisfies(const Typedef& type, Value value) override;
  // Reports each default that its own type refuses.
  void check_defaults();

 private:
  Value literal(Value value) override;
  Value call(const Node& node, Frame& frame, std::span<const Value> operands) override;
  Value fail(const Node& node, Frame& frame, Diagnostic error) override;
  Value refuse(const Node& node, const Node& operand, Frame& frame, Value value) override;
  void tick() override;

  const Parts parts_;
  // The same few strings meet the same constraints again and again.
  std::array<std::pair<const Typedef*, Value>, 256> satisfied_{};
};

}  // namespace floe::eval
