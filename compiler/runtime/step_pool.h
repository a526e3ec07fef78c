#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "compiler/runtime/step.h"
#include "model/arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

// The memory of the steps, by waiter. A step never moves.
//
// The queue goes through a model breadth first, so millions of steps are alive at once, and most
// end in the same wave. Steps of one kind tend to end together. So each block holds one kind, and
// goes back to the arena when it is empty, for the values that are made after the wave.
class StepPool {
 public:
  StepPool(Scheduler& scheduler, Arena& arena);

  // A step that has ended reads as kFree, until its id is used again.
  [[nodiscard]] Step& operator[](WaiterId id) const {
    const auto index = static_cast<uint32_t>(id);
    return blocks_[index / kBlockSize].steps[index % kBlockSize];
  }

  // Inlined, so that the step is built in place.
  [[gnu::always_inline]] WaiterId add(const Step& step) {
    const uint8_t shelf = shelf_of(step);
    Block* block = &blocks_[filling_[shelf]];
    if (block->free == kNobody) [[unlikely]] {
      block = &find_room(shelf);
    }
    const WaiterId id = block->free;
    Step& place = block->steps[static_cast<uint32_t>(id) % kBlockSize];
    block->free = place.consumer;
    ++block->live;
    place = step;
    return id;
  }

  void remove(WaiterId id) {
    const uint32_t number = static_cast<uint32_t>(id) / kBlockSize;
    Block& block = blocks_[number];
    Step& step = (*this)[id];
    assert(step.kind != Step::Kind::kFree);
    step.kind = Step::Kind::kFree;
    step.consumer = std::exchange(block.free, id);
    --block.live;
    if ((block.live == 0 || block.live == kMostLiveToRefill) && filling_[block.shelf] != number)
        [[unlikely]] {
      offer(number);
    }
  }

  // The ids of all steps that have not ended.
  [[nodiscard]] std::vector<WaiterId> live() const;

 private:
  static constexpr uint32_t kBlockSize = 128;
  // A block is filled again once an eighth of it is free, which bounds the waste.
  static constexpr uint32_t kMostLiveToRefill = kBlockSize - (kBlockSize / 8);
  static constexpr size_t kShelves = static_cast<size_t>(Step::Kind::kLast) + 1;

  struct Block {
    Step* steps;
    WaiterId free = kNobody;  // Linked through `consumer`.
    uint16_t live = 0;
    uint8_t shelf = 0;
  };

  // The blocks of one kind are a shelf. A loop waits for the end of its list, long after the other
  // statements have ended, so loops have the shelf that kFree does not need.
  static uint8_t shelf_of(const Step& step) {
    const bool is_loop = step.kind == Step::Kind::kStatement && step.node->op == Op::kFor;
    return static_cast<uint8_t>(is_loop ? Step::Kind::kFree : step.kind);
  }

  Block& find_room(uint8_t shelf);
  uint32_t add_block();
  void offer(uint32_t number);

  Scheduler& scheduler_;
  Arena& arena_;
  Step* const ended_;  // What a block without memory shows.
  std::vector<Block> blocks_;
  std::vector<uint32_t> without_memory_;
  std::array<uint32_t, kShelves> filling_{};  // At first block 0, which has no memory.
  // By shelf: blocks that had room. Some have been emptied or filled since.
  std::array<std::vector<uint32_t>, kShelves> roomy_;
};

}  // namespace floe::eval
