#pragma once

#include <cstdint>
#include <optional>

#include "scheduler/ids.h"
#include "scheduler/internal/wait_queues.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// Counts the lists alone, where a VariableId counts all variables.
enum class ListId : uint32_t { kNone = UINT32_MAX };

// Where a list stands under Discipline::kLine.
enum class Standing : uint8_t {
  kOut,  // It is below its lower bound, or a promise keeps it out.
  kInLine,
  kAside,  // Nothing wanted it at its turn.
};

inline constexpr auto kNoReader = static_cast<Seniority>(UINT64_MAX);

// A delayed-result variable. The host keeps its members; this only counts them.
struct List {
  enum class State : uint8_t {
    kOpen,
    kFrozen,  // By the scheduler, on a guess: a further member is late.
    kClosed,  // By the host or the upper bound: a further member is refused.
  };

  [[nodiscard]] bool is_needed() const { return blocked || demanded; }
  [[nodiscard]] bool is_wanted() const { return is_needed() || precedes_another; }
  [[nodiscard]] bool is_promised() const { return promises > 0 || foreseen > 0; }
  [[nodiscard]] std::optional<Site> first_read() const {
    return is_needed() ? std::optional(read) : std::nullopt;
  }

  // Empty if the list is no candidate.
  [[nodiscard]] std::optional<Tier> due_tier() const {
    if (state != State::kOpen) return std::nullopt;
    if (is_wanted()) {
      if (promises > 0) {
        return oldest_reader == kNoReader ? std::nullopt : std::optional(Tier::kWaitCycle);
      }
      if (members >= lower) return Tier::kSettled;
    } else if ((followed && holds_another) || (was_read && is_searched)) {
      return Tier::kGradual;
    }
    return std::nullopt;
  }

  Identity identity;
  uint64_t arrival;         // In a line, its place.
  Seniority oldest_reader;  // Zero for all lists, unless they stand in a line.
  VariableId variable;
  RelationId relation;
  uint32_t lower;
  uint32_t upper;
  uint32_t members = 0;
  uint32_t promises = 0;
  uint32_t foreseen = 0;
  WaitQueues::Queue gradual_readers = WaitQueues::Queue::kEmpty;
  Site read{};                 // Meaningful if is_needed().
  std::optional<Tier> tier{};  // Its heap entry's tier. Between events, equal to due_tier().
  State state : 2 = State::kOpen;
  bool was_read : 1 = false;
  bool blocked : 1 = false;   // A waiter needs it complete.
  bool demanded : 1 = false;  // The host needs it complete, until it says otherwise.
  bool followed : 1 = false;  // It has had a gradual reader.
  bool precedes_another : 1 = false;
  bool held : 1 = false;
  bool guided : 1 = false;                 // Holds knows it.
  bool holds_another : 1 = false;          // So it must not stay open to the end.
  bool is_searched : 1 = false;            // The search may have it frozen at any time.
  Standing standing : 2 = Standing::kOut;  // These four are the Line's.
  bool was_wanted : 1 = false;
  bool is_recalled : 1 = false;
  bool has_joined : 1 = false;
};
static_assert(sizeof(List) <= 64);

using Lists = Store<ListId, List>;

}  // namespace floe::scheduling
