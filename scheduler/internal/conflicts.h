#pragma once

#include <vector>

#include "absl/container/flat_hash_set.h"
#include "scheduler/freeze_order.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// The late edges of all attempts.
class Conflicts {
 public:
  void add(const Attempt& attempt);

  // Tells a cycle through a late write, or else one late write. The attempt must have been added,
  // and must have one. Linear in its edges.
  [[nodiscard]] OrderFailure explain(const Attempt& attempt) const;

  [[nodiscard]] bool has(const Arc& arc) const { return seen_.contains(arc); }
  // For each of the first `nodes` nodes, whether any attempt wrote it late.
  [[nodiscard]] std::vector<bool> written_late(Node nodes) const;

 private:
  Node nodes_ = 0;
  std::vector<Arc> arcs_;
  std::vector<ConflictStep> steps_;  // Beside arcs_, as first seen.
  absl::flat_hash_set<Arc> seen_;
};

}  // namespace floe::scheduling
