#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/foresight/write_predictor.h"
#include "compiler/runtime/steps.h"
#include "compiler/runtime/work_meter.h"
#include "model/value.h"
#include "scheduler/ids.h"

namespace floe::eval {

// Tells the scheduler which lists the waiting steps may write, far beyond their promises. That
// would change inmanta-core's order, so it is on only after a restart.
class Foresight {
 public:
  Foresight(const AttemptView& attempt, Steps& steps, WorkMeter& meter, bool is_on)
      : attempt_(attempt), steps_(steps), meter_(meter), is_on_(is_on) {}

  // The step may write. If it still waits once nothing can run, what it may write is foreseen.
  void track(WaiterId id) {
    if (is_on_) [[unlikely]] {
      mark(id);
    }
  }
  // A step that is tracked has run.
  void forget(WaiterId id);

  // For kForesee. False if the step is queued again.
  bool run_foresee(WaiterId id);
  void run_recheck(const Step& step);

  [[nodiscard]] size_t memory_bytes() const {
    return (foreseen_.capacity() * sizeof(decltype(foreseen_)::value_type)) +
           (rechecks_.capacity() * sizeof(decltype(rechecks_)::value_type));
  }

 private:
  [[gnu::noinline]] void mark(WaiterId id);
  void foresee(WaiterId id);

  const AttemptView attempt_;
  Steps& steps_;
  WorkMeter& meter_;
  const bool is_on_;
  std::vector<WaiterId> marked_;  // A kForesee step is queued whenever this has any.
  absl::flat_hash_map<WaiterId, absl::InlinedVector<VariableId, 2>> foreseen_;  // Sorted.
  absl::flat_hash_set<std::pair<const Value*, WaiterId>> rechecks_;
  uint64_t visits_ = 0;
};

}  // namespace floe::eval
