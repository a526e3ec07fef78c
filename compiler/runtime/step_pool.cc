#include "compiler/runtime/step_pool.h"

namespace floe::eval {

StepPool::StepPool(Scheduler& scheduler, Arena& arena)
    : scheduler_(scheduler),
      arena_(arena),
      ended_(static_cast<Step*>(arena.allocate(kBlockSize * sizeof(Step)))) {
  add_block();
}

std::vector<WaiterId> StepPool::live() const {
  std::vector<WaiterId> ids;
  for (uint32_t number = 0; number < blocks_.size(); ++number) {
    for (uint32_t place = 0; blocks_[number].live != 0 && place < kBlockSize; ++place) {
      if (blocks_[number].steps[place].kind != Step::Kind::kFree) {
        ids.push_back(static_cast<WaiterId>((number * kBlockSize) + place));
      }
    }
  }
  return ids;
}

StepPool::Block& StepPool::find_room(uint8_t shelf) {
  for (std::vector<uint32_t>& roomy = roomy_[shelf]; !roomy.empty(); roomy.pop_back()) {
    if (Block& block = blocks_[roomy.back()]; block.shelf == shelf && block.free != kNobody) {
      filling_[shelf] = roomy.back();
      roomy.pop_back();
      return block;
    }
  }
  auto* const steps = static_cast<Step*>(arena_.allocate(kBlockSize * sizeof(Step)));
  if (without_memory_.empty()) {
    without_memory_.push_back(add_block());
  }
  const uint32_t number = filling_[shelf] = without_memory_.back();
  without_memory_.pop_back();
  Block& block = blocks_[number] = {.steps = steps, .shelf = shelf};
  for (uint32_t place = kBlockSize; place-- > 0;) {
    const auto id = static_cast<WaiterId>((number * kBlockSize) + place);
    steps[place].consumer = std::exchange(block.free, id);
  }
  return block;
}

uint32_t StepPool::add_block() {
  for (uint32_t place = 0; place < kBlockSize; ++place) {
    [[maybe_unused]] const WaiterId id = scheduler_.add_waiter();
    assert(static_cast<uint32_t>(id) == (blocks_.size() * kBlockSize) + place);
  }
  blocks_.push_back({ended_});
  return static_cast<uint32_t>(blocks_.size() - 1);
}

void StepPool::offer(uint32_t number) {
  Block& block = blocks_[number];
  if (block.live != 0) {
    roomy_[block.shelf].push_back(number);
    return;
  }
  arena_.recycle(block.steps, kBlockSize * sizeof(Step));
  block = {ended_};
  without_memory_.push_back(number);
}

}  // namespace floe::eval
