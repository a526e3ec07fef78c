#pragma once

#include <absl/container/inlined_vector.h>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/operators.h"
#include "compiler/runtime/steps.h"

namespace floe::eval {

// An expression runs in two parts. prepare() starts the steps of its own that it has, and tells the
// step that uses it what to wait for. When that step runs, evaluate() does the rest at once.
class Expressions {
 public:
  struct Parts {
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    Literals& literals;
    Operators& operators;
    SecretValues& secrets;
    Reads& reads;
    Paths& paths;
    Choices& choices;
    Comprehensions& comprehensions;
    Construction& construction;
  };

  explicit Expressions(const Parts& parts) : parts_(parts) {}

  void prepare(const Node& node, Frame& frame, Draft& user);
  // The result is ready or failed.
  Value evaluate(const Node& node, Frame& frame);
  // Evaluates the node's strict operands. False if any failed, and then the node is abandoned.
  bool evaluate_operands(const Node& node, Frame& frame, Values& operands);
  // Whether prepare() would do nothing.
  bool needs_nothing(const Node& node, Frame& frame);

 private:
  void prepare_operands(const Node& node, Frame& frame, Draft& user);
  [[gnu::noinline]] void prepare_own_step(Step::Kind kind, const Node& node, Frame& frame,
                                          Draft& user);
  [[gnu::noinline]] Value apply_operator(const Node& node, Frame& frame);

  const Parts parts_;
};

// What a step that has not run yet will pass to evaluate().
absl::InlinedVector<const Node*, 2> inputs_of(const Step& step);

}  // namespace floe::eval
