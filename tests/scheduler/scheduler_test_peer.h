#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "scheduler/internal/freeze_heap.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/naive_scheduler.h"

namespace floe {

// Reads what the scheduler keeps private, to compare it with the oracle.
class SchedulerTestPeer {
 public:
  // The entries that are really in the heap, sorted.
  static std::vector<Candidate> candidates(const Scheduler& scheduler) {
    std::vector<Candidate> found;
    for (const scheduling::FreezeEntry& entry : scheduler.heap_->entries()) {
      found.push_back({entry.key, scheduler.lists_[entry.list].variable});
    }
    std::ranges::sort(found);
    return found;
  }

  static bool has_line(const Scheduler& scheduler) { return scheduler.line_ != nullptr; }
  static void limit_search(FreezeOrder& order, uint32_t attempts) {
    order.max_search_attempts_ = attempts;
  }
  static const FreezeOrderOptions& options(const FreezeOrder& order) { return order.options_; }
  static const scheduling::Guidance* guidance(const FreezeOrder& order) { return order.guidance(); }
};

}  // namespace floe
