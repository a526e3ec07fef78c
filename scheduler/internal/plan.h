#pragma once

#include <cstdint>
#include <span>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/random.h"
#include "scheduler/internal/regions.h"

namespace floe::scheduling {

// Sets the holds and the advice for the attempt after `last`. A region without a late write repeats
// its order. In the others, each write that may come holds its list until its causes are complete.
void plan(const Evidence& evidence, const Attempt& last, const Regions& regions,
          std::span<const uint32_t> floors, Random& random, Guidance& guidance);

}  // namespace floe::scheduling
