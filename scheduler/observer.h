#pragma once

#include <cstdint>
#include <optional>

#include "scheduler/ids.h"

namespace floe {

// Why a list may be frozen, the safest reason first.
enum class Tier : uint8_t {
  kSettled,    // It is wanted complete, has reached its lower bound and has no open promise.
  kWaitCycle,  // It is wanted complete, but a promise is open.
  kGradual,    // Nothing needs it complete, but gradual readers wait for its end or for another's.
};

struct FreezeEvent {
  VariableId list;
  RelationId relation;
  Tier tier;
  uint32_t members;
  std::optional<Site> read;  // The first read that needed the list complete, if there was one.
  Identity identity = 0;
};

// Observes attempts. Without an observer, a freeze costs a null check.
class Observer {
 public:
  virtual ~Observer() = default;

  // Comes before every freeze. It must not call the scheduler.
  virtual void on_freeze(const FreezeEvent& /*event*/) {}
};

}  // namespace floe
