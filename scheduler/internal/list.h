#pragma once

#include <cstdint>
#include <optional>

#include "scheduler/ids.h"
#include "scheduler/internal/wait_queues.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// Counts the lists alone, where a VariableId counts all variables.
enum class ListId : uint32_t { kNone = UINT32_MAX };

// A delayed-result variable. The host keeps its members; this only counts them.
struct List {
  enum class State : uint8_t {
    kOpen,
    kFrozen,  // By the scheduler, on a guess: a further member is late.
    kClosed,  // By the host or the upper bound: a further member is refused.
  };

  [[nodiscard]] bool is_wanted() const { return blocked || demanded || precedes_another; }
  [[nodiscard]] bool is_held_back() const { return held || below_floor; }
  [[nodiscard]] std::optional<Site> first_read() const {
    return blocked || demanded ? std::optional(read) : std::nullopt;
  }

  // Empty if the list is no candidate.
  [[nodiscard]] std::optional<Tier> due_tier() const {
    if (state != State::kOpen) return std::nullopt;
    if (is_wanted()) {
      if (promises > 0) return Tier::kWaitCycle;
      if (members >= lower) return Tier::kSettled;
    } else if (watched && writes_at_end) {
      return Tier::kWatched;
    }
    return std::nullopt;
  }

  Identity identity;
  uint64_t arrival;
  VariableId variable;
  RelationId relation;
  uint32_t lower;
  uint32_t upper;
  uint32_t members = 0;
  uint32_t promises = 0;
  uint32_t journaled_after = 0;  // The number of freezes when a write to it was last journaled.
  WaitQueues::Queue gradual_readers = WaitQueues::Queue::kEmpty;
  Site read{};                 // Meaningful if `blocked` or `demanded`.
  std::optional<Tier> tier{};  // Of its entry in the heap. Between events, equal to due_tier().
  State state = State::kOpen;
  bool blocked : 1 = false;   // A waiter needs it complete.
  bool demanded : 1 = false;  // A waiter needs it complete unless a member comes first.
  bool watched : 1 = false;   // It has had a gradual reader.
  bool precedes_another : 1 = false;
  bool held : 1 = false;
  bool guided : 1 = false;         // Holds knows it.
  bool writes_at_end : 1 = false;  // See Guidance, as for the floor.
  bool below_floor : 1 = false;
};
static_assert(sizeof(List) <= 56);

using Lists = Store<ListId, List>;

}  // namespace floe::scheduling
