#pragma once

#include <cstdint>
#include <functional>
#include <utility>

#include "model/value_arena.h"

namespace floe::eval {

// Counts work against the limit on steps, and calls a function every few thousand pieces of work.
class WorkMeter {
 public:
  // `checkpoint` may throw, and so end the attempt.
  WorkMeter(ValueArena& values, std::function<void()> checkpoint)
      : values_(values), checkpoint_(std::move(checkpoint)) {}

  void tick() {
    values_.charge(1);
    if (--ticks_left_ == 0) [[unlikely]] {
      ticks_left_ = kTicksPerCheckpoint;
      checkpoint_();
    }
  }

 private:
  static constexpr uint32_t kTicksPerCheckpoint = 4096;

  ValueArena& values_;
  uint32_t ticks_left_ = 1;
  std::function<void()> checkpoint_;
};

}  // namespace floe::eval
