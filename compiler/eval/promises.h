#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/eval/parts.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"
#include "model/instance.h"
#include "scheduler/ids.h"

namespace floe::eval {

// One of the promises of an `if` or a `for`.
struct Promise {
  enum class State : uint8_t { kSeeking, kOpen, kKept };  // Seeking: its list is not known yet.

  State state = State::kSeeking;
  VariableId list{};
  Promise* next = nullptr;
};

// Promises the lists that a body may write, until its statement has run.
class Promises {
 public:
  struct Parts {
    const Program& program;
    Scheduler& scheduler;
    ValueArena& values;
    ErrorState& errors;
    Steps& steps;
    InstanceStore& store;
    Reads& reads;
    Expressions& expressions;
  };

  explicit Promises(const Parts& parts) : parts_(parts) {}

  // Starts a step that seeks each target. `is_brief` says that the statement's own step will be
  // queued right behind those.
  Promise* make(Targets targets, Frame& frame, bool is_brief);
  void run_seek(Step& step);
  void keep(Promise* promises);

  // As in inmanta-core, an assignment in a branch that is not taken must still name an attribute.
  // Call it last, so that paths have their values and an assignment that did run has spoken first.
  void report_unsound_targets();

  [[nodiscard]] size_t memory_bytes() const { return doubtful_.capacity() * sizeof(doubtful_[0]); }

 private:
  void doubt(const AttributeNode& target, Frame& frame);
  // False if the path leads nowhere.
  bool check(const Node& path, Frame& frame);

  const Parts parts_;
  std::vector<std::pair<const AttributeNode*, Frame*>> doubtful_;
};

}  // namespace floe::eval
