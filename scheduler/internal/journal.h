#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "scheduler/ids.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/store.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// The lists of one attempt, and what each freeze led to. An attempt only appends to it, and it is
// read only if some write was late. That is all that a program without restarts pays for learning.
struct Journal {
  struct Freeze {
    ListId list;
    uint32_t members;
    std::optional<Site> read;
    Tier tier;
    bool revealed_members;  // The host then added a reserved list that had some.
    uint32_t first_effect;  // Its effects end where those of the next freeze begin.
  };
  struct Effect {
    enum class Kind : uint8_t { kLateWrite, kWrite, kEnteredHeap, kMovedInHeap, kPromiseEnded };

    ListId list;
    Site site;        // Only for a write.
    uint32_t member;  // For a write: enough of its identity to tell the members of one list apart.
    Kind kind;
    std::optional<Tier> earlier_tier;  // The list's tier just before, if it was a candidate.
  };
  // An open list got its first reader, or one that had a reader was closed.
  struct Change {
    ListId list;
    uint32_t freezes;  // Before that.
  };

  [[nodiscard]] size_t memory_bytes() const {
    return lists.memory_bytes() + freezes.memory_bytes() + effects.memory_bytes() +
           first_reads.memory_bytes() + closes.memory_bytes();
  }

  Lists lists;
  Store<uint32_t, Freeze> freezes;
  Store<uint32_t, Effect> effects;
  Store<uint32_t, Change> first_reads;  // These two are kept only in a restart.
  Store<uint32_t, Change> closes;
  bool is_restart = false;
  bool has_late_write = false;
  bool has_refused_write = false;
  // False if the same lists, frozen in another order, might have other names or other effects.
  bool is_repeatable = true;
  bool is_judged = false;  // FreezeOrder::retry has seen it.
  uint64_t work = 0;       // Waiter runs and members.
};

}  // namespace floe::scheduling
