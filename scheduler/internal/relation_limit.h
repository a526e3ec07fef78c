#pragma once

#include <cstdint>

#include "scheduler/ids.h"
#include "scheduler/internal/refuse.h"

namespace floe::scheduling {

// Ranks and suggested rules lie in arrays by relation, so a hash for an id would take gigabytes.
inline void require_dense(RelationId relation) {
  constexpr uint32_t kMostRelations = 1U << 24;
  if (static_cast<uint32_t>(relation) >= kMostRelations) {
    refuse("a RelationId of 2^24 or more: number the relations from 0");
  }
}

}  // namespace floe::scheduling
