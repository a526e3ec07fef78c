#pragma once

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"

namespace floe::eval {

// `and`, `or` and `?:`, which start an operand only once they know that they need it.
class Choices {
 public:
  struct Parts {
    ValueArena& values;
    ErrorState& errors;
    Steps& steps;
    Expressions& expressions;
    Streams& streams;
  };

  explicit Choices(const Parts& parts) : parts_(parts) {}

  void prepare_logic(const Node& node, Frame& frame, Draft& user);
  void run_operand(Step& step);
  void run_junction(Step& step);

  // With a receiver, the branch feeds that receiver, and the node has no result.
  void prepare_conditional(const Node& node, Frame& frame, Draft& user, Receiver* receiver,
                           Portion portion);
  void run_condition(Step& step);
  void run_branch(Step& step);

 private:
  void pass_on(const Step& step, uint32_t term);
  void reach_term(const Step& step, uint32_t term);

  const Parts parts_;
};

}  // namespace floe::eval
