#pragma once

#include <absl/container/flat_hash_set.h>

#include <utility>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"
#include "model/value.h"

namespace floe::eval {

// Runs the constructors whose keys are known, in steps that still wait when nothing else can run.
// It looks at every step once, and after that only at those that have got something they needed.
class StrandedConstructors {
 public:
  struct Parts {
    Controls& controls;
    WorkMeter& meter;
    Steps& steps;
    Reads& reads;
    Construction& construction;
  };

  explicit StrandedConstructors(const Parts& parts) : parts_(parts) {}

  void run();

 private:
  // Whether the expression has a value now, once the constructors in it that can run have.
  bool run(WaiterId id, const Node& expression, Frame& frame, bool is_in_constructor);
  void revisit_when_set(WaiterId id, Value& slot);

  const Parts parts_;
  absl::flat_hash_set<std::pair<const Value*, uint32_t>> awaited_;  // With the age of the step.
};

}  // namespace floe::eval
