#pragma once

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/steps.h"

namespace floe::eval {

// A comprehension has a step for its iterable, one for each element, and one that gathers them.
class Comprehensions {
 public:
  struct Parts {
    ValueArena& values;
    WorkMeter& meter;
    ErrorState& errors;
    Frames& frames;
    Steps& steps;
    Operators& operators;
    Expressions& expressions;
    Streams& streams;
  };

  explicit Comprehensions(const Parts& parts) : parts_(parts) {}

  // With a receiver, it reads its iterable gradually, feeds that receiver, and has no result.
  void prepare_comprehension(const LoopNode& node, Frame& frame, Draft& user, Receiver* receiver);
  void run_iterable(Step& step);
  // The element goes to `result`, or if that is null to the receiver after `map`.
  void start_element(Receiver& map, Value item, Identity origin, Value* result);
  void run_gather(Step& step);

 private:
  const Parts parts_;
};

}  // namespace floe::eval
