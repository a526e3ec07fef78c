#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/regions.h"

namespace floe::scheduling {

// Decides when to stop looking for an order. That proves nothing.
class RetryBudget {
 public:
  // Notes a failed attempt.
  void add(const Attempt& attempt);
  // Whether learning or guessing is worth another attempt. The last one ran under `floors`.
  bool allows_retry(const Attempt& last, const Evidence& evidence, const Regions& regions,
                    std::span<const uint32_t> floors);
  // The same for a systematic search, which ends by itself unless its attempts are costly.
  [[nodiscard]] bool allows_search() const;

  // The first that wrote the fewest lists late. Its conflicts are the likeliest to be real.
  [[nodiscard]] const Attempt& best() const { return best_; }

 private:
  Attempt best_;
  uint32_t fewest_late_lists_ = UINT32_MAX;
  uint32_t attempts_ = 0;
  uint32_t attempts_since_best_ = 0;
  uint64_t work_since_best_ = 0;
  std::optional<Node> self_feeding_;  // It fed itself as a last resort, and has been late since.
};

}  // namespace floe::scheduling
