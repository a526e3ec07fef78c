#pragma once

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/ids.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// The blame of a list below its floor. No relation gets as much.
inline constexpr uint8_t kBelowFloor = UINT8_MAX;

// All that earlier attempts tell the next one. Lists are known here by identity, as nodes.
struct Guidance {
  absl::flat_hash_map<Identity, Node> nodes;
  // An arc holds its target back until its source is complete.
  Digraph holds;
  // By node: no read needed the list complete, yet completing it led to a write. Such a list would
  // stay open to the end, so it has to become a candidate for what it holds to be let go.
  std::vector<bool> writes_at_end;
  // By node: the list was written late, or holds one that was. Its true size may open a branch that
  // no attempt has seen. If it goes early, what that branch writes is likely to be open still.
  std::vector<bool> urgent;
  // By relation. Those past the end have none.
  std::vector<uint8_t> blame;
  // By node, during a search only: with fewer members, the list freezes after all others.
  std::vector<uint32_t> floors;
};

}  // namespace floe::scheduling
