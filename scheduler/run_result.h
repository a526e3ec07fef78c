#pragma once

#include <cstdint>

namespace floe {

// How an attempt ended, or a whole run of attempts. Only kFinished is a success.
enum class RunResult : uint8_t {
  kFinished,
  kStalled,    // Some waiters can never run: see Scheduler::stall().
  kLostValue,  // A write was refused.
  kShortList,  // A list ended below its lower bound.
  kStopped,    // The host ended the attempt before its end.

  kVoid,  // Only from Scheduler::run: a write came late, so nothing in this attempt counts.

  // Only from solve(). FreezeOrder::failure() tells the conflict.
  kNoOrder,  // Every freeze order has been ruled out.
  kGaveUp,   // No freeze order was found, but one may exist.
};

}  // namespace floe
