#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/learner.h"

namespace floe::scheduling {

// A local search around the conflicts that learning cannot settle.
class Search {
 public:
  // Shakes up the order around each conflict that has come back. False if it is time to give up.
  bool step(const Attempt& attempt, Learner& learner);
  [[nodiscard]] const std::vector<uint8_t>& delays() const { return delays_; }

 private:
  uint64_t random(uint64_t bound) { return derive_identity(0, draws_++) % bound; }

  std::vector<Arc> links_;
  absl::flat_hash_set<Arc> linked_;
  absl::flat_hash_map<Arc, uint32_t> returns_;
  absl::flat_hash_set<uint64_t> outcomes_;
  std::vector<uint8_t> delays_;
  uint32_t fruitless_ = 0;
  uint64_t draws_ = 0;
};

}  // namespace floe::scheduling
