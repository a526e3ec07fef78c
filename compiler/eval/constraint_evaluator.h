#pragma once

#include <span>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/operators.h"
#include "model/type_check.h"

namespace floe::eval {

// Evaluates the constraints of typedefs, for a compile and for `floe check`. A constraint reads
// only the value that it checks, so that happens on the spot, with no steps.
class ConstraintEvaluator : public Constraints {
 protected:
  ConstraintEvaluator(const Program& program, Frames& frames, Operators& operators)
      : program_(program), frames_(frames), operators_(operators) {}
  ~ConstraintEvaluator() = default;

  // True, false or failed. An unknown result counts as true.
  Value evaluate_constraint(const Typedef& type, Value value);

 private:
  // The value for one use of a literal.
  virtual Value literal(Value value) = 0;
  // A cast or a plugin, whose operands are ready.
  virtual Value call(const Node& node, Frame& frame, std::span<const Value> operands) = 0;
  // These two give a failed value.
  virtual Value fail(const Node& node, Frame& frame, Diagnostic error) = 0;
  // For an operand that has failed, or is not the bool or the list that the node needs.
  virtual Value refuse(const Node& node, const Node& operand, Frame& frame, Value value) = 0;
  // Called for each item of a comprehension.
  virtual void tick() = 0;

  Value compute(const Node& expression, Frame& frame);
  Value compute_condition(const Node& node, const Node& operand, Frame& frame);
  Value compute_logic(const Node& node, Frame& frame);
  Value compute_comprehension(const LoopNode& node, Frame& frame);

  const Program& program_;
  Frames& frames_;
  Operators& operators_;
};

}  // namespace floe::eval
