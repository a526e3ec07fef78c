#pragma once

#include <cstdint>

namespace floe {

// The scheduler's work, summed over all attempts. The same program gives the same counts.
struct SchedulerStats {
  uint64_t waiter_runs = 0;
  uint64_t freezes = 0;          // Each is shown to the observer.
  uint64_t wait_cycles = 0;      // The freezes that overrode an open promise.
  uint64_t heap_operations = 0;  // Insertions, moves and removals.
  uint64_t comparisons = 0;      // Of two keys in the heap.
  uint64_t late_writes = 0;      // Members added to a list after the scheduler froze it.
  uint64_t restarts = 0;         // Attempts after one that showed something new.
  uint64_t search_attempts = 0;  // Attempts after one that did not, which search or guess.

  bool operator==(const SchedulerStats&) const = default;
};

}  // namespace floe
