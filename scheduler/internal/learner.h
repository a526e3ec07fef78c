#pragma once

#include <cstdint>
#include <vector>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/guidance.h"

namespace floe::scheduling {

// Turns what attempts wrote into holds and blame for the next one.
//
// Every write that followed a freeze is kept as an edge, timely or late: the timely ones keep in
// place what went right, so that mending one conflict does not cause another. But a wrong freeze
// can take a branch that no valid order takes, and the false edges that it leaves can close a
// cycle. So the least trusted edges of each cycle are dropped, until there is none.
class Learner {
 public:
  // O(nodes + kept edges + the attempt's edges).
  void learn(const Attempt& attempt);
  // Sets all but the nodes and the floors.
  void guide(Guidance& guidance) const;

 private:
  struct Edge {
    Arc arc;
    bool is_fresh;    // The last attempt had it.
    bool is_suspect;  // It was timely there, but its source was written late.
  };

  void add_edges(const Attempt& attempt);
  void count_late_relations(const Attempt& attempt);
  // Drops the edges that lie on a cycle and for which `distrusts` holds.
  void break_cycles(bool (*distrusts)(const Edge&));
  [[nodiscard]] Digraph graph() const;

  std::vector<Edge> edges_;              // Acyclic between calls.
  std::vector<bool> closed_at_end_;      // By node, in the last attempt.
  std::vector<Node> written_late_;       // In the last attempt.
  std::vector<uint32_t> late_attempts_;  // By relation.
};

}  // namespace floe::scheduling
