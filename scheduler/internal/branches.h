#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// A tree of guesses about the final size of lists, visited best first.
//
// A conflict says that at least one of its suspects ends with more members than it was frozen with.
// Its branch i assumes that of suspect i, and the opposite of the suspects before it. So the
// branches cover every valid order, and none twice.
class Branches {
 public:
  struct Suspect {
    Node node;
    uint32_t members;
  };
  // What a branch and those above it assume of one list.
  struct Range {
    uint32_t least = 0;
    uint32_t most = UINT32_MAX;
  };

  // Splits the current branch, with the likeliest suspect first, and moves on to the best one that
  // is still untried. False if none is left. `is_dead_end`: an assumption could not be honoured.
  bool split(std::vector<Suspect> suspects, bool is_dead_end);

  [[nodiscard]] const absl::flat_hash_map<Node, Range>& assumptions() const { return assumed_; }
  [[nodiscard]] Range assumption(Node node) const;

 private:
  struct Branch {
    // The cheapest first, then the one that continues the newest conflict.
    bool operator<(const Branch& other) const {
      return cost != other.cost ? cost < other.cost : conflict > other.conflict;
    }

    uint32_t cost;  // The likelier suspects that were passed over on the way, and the dead ends.
    uint32_t conflict;
    uint32_t suspect;
  };
  struct Conflict {
    std::optional<Branch> found_in;
    std::vector<Suspect> suspects;
  };

  void collect_assumptions();

  std::vector<Conflict> conflicts_;
  std::set<Branch> untried_;       // The next branch of each conflict that has one left.
  std::optional<Branch> current_;  // Empty at the root, which assumes nothing.
  absl::flat_hash_map<Node, Range> assumed_;
};

}  // namespace floe::scheduling
