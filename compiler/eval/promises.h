#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/eval/frame.h"
#include "compiler/eval/step.h"
#include "compiler/plan/node.h"
#include "model/instance.h"
#include "scheduler/ids.h"

namespace floe::eval {

struct Machine;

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
  explicit Promises(Machine& machine) : machine_(machine) {}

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

  Machine& machine_;
  std::vector<std::pair<const AttributeNode*, Frame*>> doubtful_;
};

}  // namespace floe::eval
