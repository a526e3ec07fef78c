#include "compiler/eval/foresight.h"

#include <algorithm>

#include "compiler/eval/glimpse.h"
#include "compiler/eval/machine.h"

namespace floe::eval {
namespace {

// The nodes that one glimpse may visit. What it imagines takes memory too, so a large model is soon
// held to what each of its waiting steps could have cost anyway.
constexpr uint32_t kFarSight = 1024;
constexpr uint32_t kNearSight = 48;
constexpr uint64_t kVisitsBeforeThrift = 500'000;

}  // namespace

void Foresight::mark(WaiterId id) {
  Step& step = machine_.steps[id];
  step.is_watched = true;
  if (marked_.empty()) {
    machine_.steps.add({.kind = Step::Kind::kForesee,
                        .is_tentative = true,
                        .node = step.node,
                        .frame = step.frame});
  }
  marked_.push_back(id);
}

void Foresight::forget(WaiterId id) {
  if (const auto entry = foreseen_.extract(id)) {
    for (const VariableId list : entry.mapped()) {
      machine_.scheduler.end_foreseen(list);
    }
  }
}

// Most steps run long before the next freeze, so this goes to the back until it is the last.
bool Foresight::run_foresee(WaiterId id) {
  if (machine_.controls.queued() != 0) {
    machine_.scheduler.schedule(id);
    return false;
  }
  std::vector<WaiterId> marked = std::exchange(marked_, {});
  std::ranges::sort(marked);
  marked.erase(std::ranges::unique(marked).begin(), marked.end());
  for (const WaiterId waiting : marked) {
    if (const Step& step = machine_.steps[waiting];
        step.kind != Step::Kind::kFree && step.is_watched) {
      foresee(waiting);
    }
  }
  return true;
}

// The step may have ended since, and another may have its id. To look at that one does no harm.
void Foresight::run_recheck(const Step& step) {
  const auto id = static_cast<WaiterId>(step.index);
  rechecks_.erase({step.result(), id});
  if (machine_.steps[id].kind != Step::Kind::kFree && machine_.steps[id].is_watched) {
    mark(id);
  }
}

void Foresight::foresee(WaiterId id) {
  const Step& step = machine_.steps[id];
  machine_.tick();
  Glimpse seen = glimpse(machine_, step, visits_ < kVisitsBeforeThrift ? kFarSight : kNearSight);
  visits_ += seen.visits;
  std::ranges::sort(seen.lists);
  seen.lists.erase(std::ranges::unique(seen.lists).begin(), seen.lists.end());
  auto& before = foreseen_[id];
  for (const VariableId list : seen.lists) {
    if (!std::ranges::binary_search(before, list)) {
      machine_.scheduler.foresee(list);
    }
  }
  for (const VariableId list : before) {
    if (!std::ranges::binary_search(seen.lists, list)) {
      machine_.scheduler.end_foreseen(list);
    }
  }
  before = std::move(seen.lists);
  if (before.empty()) {
    foreseen_.erase(id);  // Most steps that wait write no list.
  }
  for (Value* slot : seen.unset) {
    if (rechecks_.emplace(slot, id).second) {
      Draft recheck = machine_.steps.open({.kind = Step::Kind::kRecheck,
                                           .is_tentative = true,
                                           .index = static_cast<uint32_t>(id),
                                           .node = step.node,
                                           .frame = step.frame,
                                           .subject = slot});
      machine_.steps.read(recheck, *slot, step.node->site);
      machine_.steps.start(recheck);
    }
  }
}

}  // namespace floe::eval
