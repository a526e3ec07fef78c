#pragma once

#include "compiler/eval/parts.h"
#include "compiler/eval/reads.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"

namespace floe::eval {

// The steps of paths such as `a.b.c`, and of `is defined`.
//
// Each dot of a path is a step, which reports what is wrong there and makes its consumer wait for
// the attribute. It leaves no result: the consumer walks the path again.
class Paths {
 public:
  struct Parts {
    Scheduler& scheduler;
    Controls& controls;
    ErrorState& errors;
    Steps& steps;
    Operators& operators;
    InstanceStore& store;
    Reads& reads;
    Expressions& expressions;
    Streams& streams;
  };

  explicit Paths(const Parts& parts) : parts_(parts) {}

  void prepare_own_attribute(const AttributeNode& node, Frame& frame, Draft& user);
  // With a receiver, a many-valued relation is read gradually.
  void prepare_dot(const Node& node, Frame& frame, Draft& user, Receiver* receiver);
  void run_dot(Step& step);

  void prepare_test(const Node& test, Frame& frame, Draft& user);
  void run_test(Step& step);
  void run_answer(Step& step);
  // The list that a kAnswer step waits for has gained an instance.
  void answer_early(Step& step);

 private:
  void report_dot(const Node& dot, Frame& frame);
  void test_list(const Node& test, Frame& frame, Location list, WaiterId user);
  void begin_test(const Node& test, Frame& frame, WaiterId user);

  const Parts parts_;
};

}  // namespace floe::eval
