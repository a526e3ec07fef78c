#include "compiler/foresight/foresight.h"

#include <algorithm>

#include "scheduler/controls.h"

namespace floe::eval {
namespace {

// The nodes that one prediction may visit. Its values take memory too, so a large model is soon
// held to what each of its waiting steps could have cost anyway.
constexpr uint32_t kMostVisits = 1024;
constexpr uint32_t kMostVisitsInLargeModel = 48;
constexpr uint64_t kVisitsOfLargeModel = 500'000;

}  // namespace

void Foresight::mark(WaiterId id) {
  Step& step = steps_[id];
  step.is_tracked = true;
  if (marked_.empty()) {
    steps_.add({.kind = Step::Kind::kForesee,
                .is_tentative = true,
                .node = step.node,
                .frame = step.frame});
  }
  marked_.push_back(id);
}

void Foresight::forget(WaiterId id) {
  if (const auto entry = foreseen_.extract(id)) {
    for (const VariableId list : entry.mapped()) {
      attempt_.scheduler.end_foreseen(list);
    }
  }
}

// Most steps run long before the next freeze, so this goes to the back until it is the last.
bool Foresight::run_foresee(WaiterId id) {
  if (Controls(attempt_.scheduler).queued() != 0) {
    attempt_.scheduler.schedule(id);
    return false;
  }
  std::vector<WaiterId> marked = std::exchange(marked_, {});
  std::ranges::sort(marked);
  marked.erase(std::ranges::unique(marked).begin(), marked.end());
  for (const WaiterId waiting : marked) {
    if (const Step& step = steps_[waiting]; step.kind != Step::Kind::kFree && step.is_tracked) {
      foresee(waiting);
    }
  }
  return true;
}

// The step may have ended since, and another may have its id. To look at that one does no harm.
void Foresight::run_recheck(const Step& step) {
  const auto id = static_cast<WaiterId>(step.index);
  rechecks_.erase({step.result(), id});
  if (steps_[id].kind != Step::Kind::kFree && steps_[id].is_tracked) {
    mark(id);
  }
}

void Foresight::foresee(WaiterId id) {
  const Step& step = steps_[id];
  meter_.tick();
  Prediction seen = predict_writes(
      attempt_, step, visits_ < kVisitsOfLargeModel ? kMostVisits : kMostVisitsInLargeModel);
  visits_ += seen.visits;
  std::ranges::sort(seen.lists);
  seen.lists.erase(std::ranges::unique(seen.lists).begin(), seen.lists.end());
  auto& before = foreseen_[id];
  for (const VariableId list : seen.lists) {
    if (!std::ranges::binary_search(before, list)) {
      attempt_.scheduler.foresee(list);
    }
  }
  for (const VariableId list : before) {
    if (!std::ranges::binary_search(seen.lists, list)) {
      attempt_.scheduler.end_foreseen(list);
    }
  }
  before = std::move(seen.lists);
  if (before.empty()) {
    foreseen_.erase(id);  // Most steps that wait write no list.
  }
  for (Value* slot : seen.unset) {
    if (rechecks_.emplace(slot, id).second) {
      Draft recheck = steps_.open({.kind = Step::Kind::kRecheck,
                                   .is_tentative = true,
                                   .index = static_cast<uint32_t>(id),
                                   .node = step.node,
                                   .frame = step.frame,
                                   .subject = slot});
      steps_.read(recheck, *slot, step.node->site);
      steps_.start(recheck);
    }
  }
}

}  // namespace floe::eval
