#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "scheduler/ids.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// All that earlier attempts tell the next one. Lists are known here by identity, as nodes.
struct Guidance {
  struct Advice {
    [[nodiscard]] bool has_tried(uint32_t size) const {
      return std::ranges::binary_search(tried_sizes, size);
    }

    uint32_t place = 0;        // In the planned order, which no hold goes against.
    uint32_t floor = 0;        // With fewer members, it freezes after all others.
    bool is_pressing = false;  // It holds another list, in a region that had a late write.
    bool is_searched = false;  // Only its place and its floor count, and it follows all others.
    absl::InlinedVector<uint32_t, 4> tried_sizes;
  };

  absl::flat_hash_map<Identity, Node> nodes;
  // An arc holds its target back until its source is complete.
  Digraph holds;
  std::vector<Advice> advice;  // By node.
  uint32_t revision = 0;
};

// Of lists that share an identity, the first has that one, and the others have these.
constexpr Identity namesake_identity(Identity shared, uint32_t earlier_lists) {
  return derive_identity(~shared, earlier_lists);
}

}  // namespace floe::scheduling
