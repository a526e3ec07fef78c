#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/random.h"
#include "scheduler/internal/regions.h"

namespace floe::scheduling {

// Guesses, for where the evidence has run out.
//
// A list frozen at its final size does no harm, however early. So a late write proves that some
// list frozen before it was too short. This picks a suspect and gives it a floor: below that size,
// it freezes only as a last resort.
class Floors {
 public:
  // Drops some of the floors. After an attempt that showed nothing new, adds some in each troubled
  // region. Otherwise only a list that feeds itself gets one.
  void revise(const Evidence& evidence, const Attempt& last, const Regions& regions,
              Random& random);

  [[nodiscard]] std::span<const uint32_t> by_list() const { return floors_; }

 private:
  void raise(const Attempt::Freeze& freeze);
  [[nodiscard]] uint32_t times_suspected(const Attempt::Freeze& freeze) const;

  std::vector<uint32_t> floors_;
  absl::flat_hash_map<std::pair<Node, uint32_t>, uint32_t> suspicions_;  // By list and size.
};

}  // namespace floe::scheduling
