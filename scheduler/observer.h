#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "scheduler/ids.h"

namespace floe {

// Why a list may be frozen, the safest reason first.
enum class Tier : uint8_t {
  kSettled,    // It is wanted complete, has reached its lower bound and has no open promise.
  kWaitCycle,  // It is wanted complete, but a promise is open.
  kWatched,    // It has only gradual readers, but after a restart another list waits for its end.
};

// A candidate's place in line. The lowest key freezes first; of equal keys, the oldest list.
struct FreezeKey {
  // Added to the rank of a settled list that nothing wanted at its turn in a line.
  static constexpr uint32_t kMissedTurn = 1U << 31;

  bool held = false;  // An earlier attempt showed that another list, still open, must go first.
  uint8_t blame = 0;  // After a restart, the higher the more reason there is to put it off.
  Tier tier = Tier::kSettled;
  uint32_t rank = 0;     // Of its relation, in the precedence order.
  uint64_t arrival = 0;  // In a line or a planned order, its place. See docs/scheduler.md.

  auto operator<=>(const FreezeKey&) const = default;
};

struct FreezeEvent {
  VariableId list;
  RelationId relation;
  Tier tier;
  uint32_t members;
  std::optional<Site> read;  // The first read that needed the list complete, if there was one.
  bool held;                 // Frozen against the learned order, as no other candidate was left.
  Identity identity = 0;
};

// Watches one attempt. Without an observer, each hook costs a null check.
// A hook must not call the scheduler.
class Observer {
 public:
  virtual ~Observer() = default;

  // `list` entered the heap or moved in it. Without a key, it left.
  virtual void on_candidate(VariableId /*list*/, const std::optional<FreezeKey>& /*key*/) {}
  // Nothing could run, so this list is about to be frozen.
  virtual void on_freeze(const FreezeEvent& /*event*/) {}
};

}  // namespace floe
