#pragma once

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"

namespace floe::eval {

// Assignments, `if`, `for`, and the blocks that hold them.
class Statements {
 public:
  struct Parts {
    const Program& program;
    CompileState& compile;
    Scheduler& scheduler;
    ValueArena& values;
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    SecretValues& secrets;
    Foresight& foresight;
    Expressions& expressions;
    Writes& writes;
    Promises& promises;
    Streams& streams;
  };

  explicit Statements(const Parts& parts) : parts_(parts) {}

  // Makes the step of a statement, or those of a block. None of them runs yet.
  void start_statement(const Node& statement, Frame& frame);
  void run_statement(Step& step);

 private:
  void assign_variable(const AssignNode& node, Frame& frame, Value value);
  void assign_attribute(const AttributeNode& node, Frame& frame, Value object);
  void run_if(const Node& node, Frame& frame);

  const Parts parts_;
};

}  // namespace floe::eval
