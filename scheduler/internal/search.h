#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/branches.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// A search over the freezes of the conflicts that learning cannot settle.
//
// A list frozen at its final size does no harm, however early. So a late write proves that some
// list frozen before it was still too short, and the search guesses which: it gives that list a
// floor, a size below which it freezes only as a last resort.
//
// Lists that some attempt has linked form a region, and each region is searched by itself, all in
// the same attempts. So a thousand copies of a conflict cost as many attempts as one.
class Search {
 public:
  // Notes which lists affected each other. Attempts go here before the search begins, too.
  void link(const Attempt& attempt);
  // Makes a new guess in each region that had a late write. False if one has no guess left.
  bool step(const Attempt& attempt);
  // By node, for the next attempt.
  [[nodiscard]] const std::vector<uint32_t>& floors() const { return floors_; }

 private:
  struct Region {
    Branches branches;
    size_t first_size = 0;  // Its number of lists when `branches` began.
  };
  struct Evidence;

  // For each node, the lowest one in its region.
  [[nodiscard]] std::vector<Node> find_regions(const Attempt& attempt) const;
  static std::map<Node, Evidence> gather(const Attempt& attempt,
                                         const std::vector<Node>& region_of);

  absl::flat_hash_set<Arc> links_;
  size_t most_freezes_ = 0;         // In one attempt.
  std::map<Node, Region> regions_;  // Those that have had a late write, by their lowest node.
  std::vector<uint32_t> floors_;
};

}  // namespace floe::scheduling
