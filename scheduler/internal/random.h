#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "scheduler/ids.h"

namespace floe::scheduling {

// Seeded choices. The distributions of <random> differ between standard libraries, and a program
// must get the same order everywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : seed_(derive_identity(1, seed)) {}

  uint32_t below(size_t bound) {
    return static_cast<uint32_t>(derive_identity(seed_, ++throws_) % bound);
  }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <typename T>
  void shuffle(std::vector<T>& items) {
    for (size_t size = items.size(); size > 1; --size) {
      std::swap(items[size - 1], items[below(size)]);
    }
  }

 private:
  uint64_t seed_;
  uint64_t throws_ = 0;
};

}  // namespace floe::scheduling
