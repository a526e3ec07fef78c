#pragma once

#include <boost/heap/pairing_heap.hpp>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduler/internal/freeze_key.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/store.h"
#include "scheduler/stats.h"

namespace floe::scheduling {

// Lists are unique, so the order is total and runs repeat.
struct FreezeEntry {
  FreezeKey key;
  ListId list;

  auto operator<=>(const FreezeEntry&) const = default;
};

// The lists that may be frozen once nothing can run.
// Invariant: between events, each candidate has exactly one entry, under its current key, and no
// other list has one. So the top is always live, and find_wait_cycle() only has to look.
class FreezeHeap {
 public:
  explicit FreezeHeap(SchedulerStats& stats)  // `stats` must outlive the heap.
      : heap_(FreezesLater{&stats.comparisons}), stats_(stats) {}
  FreezeHeap(const FreezeHeap&) = delete;  // A copy's handles would point into the original.
  FreezeHeap& operator=(const FreezeHeap&) = delete;

  // Amortised O(log n) each. The list must be absent for insert(), and present for the others.
  void insert(ListId list, const FreezeKey& key) {
    ++stats_.heap_operations;
    while (handles_.size() <= static_cast<uint32_t>(list)) handles_.add(Heap::handle_type());
    handles_[list] = heap_.push({key, list});
  }
  void move(ListId list, const FreezeKey& key) {
    ++stats_.heap_operations;
    heap_.update(handles_[list], {key, list});
  }
  void remove(ListId list) {
    ++stats_.heap_operations;
    heap_.erase(handles_[list]);
  }

  // Null if it is empty. Valid until the next change.
  [[nodiscard]] const FreezeEntry* top() const { return heap_.empty() ? nullptr : &heap_.top(); }
  [[nodiscard]] std::vector<FreezeEntry> entries() const { return {heap_.begin(), heap_.end()}; }
  [[nodiscard]] size_t memory_bytes() const {
    // Boost gives each entry a node, with links to its siblings and to its children.
    return handles_.memory_bytes() + heap_.size() * (sizeof(FreezeEntry) + 5 * sizeof(void*));
  }

 private:
  // Boost puts the greatest entry on top, so this reverses the order.
  struct FreezesLater {
    bool operator()(const FreezeEntry& a, const FreezeEntry& b) const {
      ++*comparisons;
      return a > b;
    }
    uint64_t* comparisons;
  };
  // The fastest of Boost's heaps on the traces of benchmarks/scheduler.
  using Heap = boost::heap::pairing_heap<FreezeEntry, boost::heap::compare<FreezesLater>>;

  Heap heap_;
  Store<ListId, Heap::handle_type> handles_;  // Valid only while the list is in heap_.
  SchedulerStats& stats_;
};

}  // namespace floe::scheduling
