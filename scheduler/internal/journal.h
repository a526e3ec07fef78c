#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "scheduler/ids.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/store.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// What each freeze of one attempt led to. An attempt only appends to it, and it is read only if
// some write was late, which is all that a program without restarts pays for learning.
struct Journal {
  struct Freeze {
    ListId list;
    uint32_t members;
    std::optional<Site> read;
    Tier tier;              // kWatched also for a list that was closed at the end.
    uint32_t first_effect;  // Its effects end where those of the next freeze begin.
  };
  struct Effect {
    enum class Kind : uint8_t { kLateWrite, kWrite, kEnteredHeap, kMovedInHeap, kPromiseEnded };

    ListId list;
    Site site;        // Of a write.
    uint32_t member;  // Of a write: enough of its identity to tell the members of one list apart.
    Kind kind;
    std::optional<Tier> earlier_tier;  // Of the list just before, if it was a candidate.
  };

  [[nodiscard]] size_t memory_bytes() const {
    return freezes.memory_bytes() + effects.memory_bytes();
  }

  Store<uint32_t, Freeze> freezes;
  Store<uint32_t, Effect> effects;
  bool has_late_write = false;
  uint64_t work = 0;  // Waiter runs and members.
};

}  // namespace floe::scheduling
