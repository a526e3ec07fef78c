#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "scheduler/ids.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// A candidate's place in the heap. The lowest key freezes first; of equal keys, the oldest list.
struct FreezeKey {
  // Added to the rank of a settled list that nothing wanted at its turn in a line.
  static constexpr uint32_t kMissedTurn = 1U << 31;

  bool held = false;  // An earlier attempt showed that another list, still open, must go first.
  uint8_t blame = 0;  // After a restart, the higher the more reason there is to put it off.
  Tier tier = Tier::kSettled;
  uint32_t rank = 0;     // The place of its relation in the precedence order.
  uint64_t arrival = 0;  // In a line or a planned order, its place.

  auto operator<=>(const FreezeKey&) const = default;
};

// An observer of this class also sees the heap, which is how benchmarks record its work.
class HeapObserver : public Observer {
 public:
  // `list` entered the heap or moved in it. Without a key, it left.
  virtual void on_candidate(VariableId list, const std::optional<FreezeKey>& key) = 0;
  // `list` is at the top, and is about to be frozen.
  virtual void on_top(VariableId list) = 0;
};

}  // namespace floe::scheduling
