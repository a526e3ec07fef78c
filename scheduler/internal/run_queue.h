#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <vector>

#include "scheduler/ids.h"

namespace floe::scheduling {

// A ring of waiters. Unlike in std::deque, looking at any place costs a mask and a load.
class RunQueue {
 public:
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] size_t size() const { return end_ - first_; }
  [[nodiscard]] WaiterId operator[](size_t place) const { return ring_[index(place)]; }

  void push(WaiterId waiter) {
    if (size() > mask_) [[unlikely]] {
      grow();
    }
    ring_[end_++ & mask_] = waiter;
  }
  void push_front(WaiterId waiter) {
    if (size() > mask_) [[unlikely]] {
      grow();
    }
    ring_[--first_ & mask_] = waiter;
  }
  WaiterId pop() {
    assert(!empty());
    return ring_[first_++ & mask_];
  }
  void swap_with_first(size_t place) { std::swap(ring_[index(0)], ring_[index(place)]); }

  [[nodiscard]] size_t memory_bytes() const { return ring_.size() * sizeof(WaiterId); }

 private:
  static constexpr size_t kFirstSize = 64;  // A power of two, as are all later sizes.

  [[nodiscard]] size_t index(size_t place) const {
    assert(place < size());
    return (first_ + place) & mask_;
  }

  [[gnu::noinline]] void grow() {
    std::ranges::rotate(ring_, ring_.begin() + static_cast<ptrdiff_t>(index(0)));
    first_ = 0;
    end_ = ring_.size();
    ring_.resize(2 * ring_.size());
    mask_ = ring_.size() - 1;
  }

  std::vector<WaiterId> ring_ = std::vector<WaiterId>(kFirstSize);
  size_t mask_ = kFirstSize - 1;
  size_t first_ = 0;
  size_t end_ = 0;
};

}  // namespace floe::scheduling
