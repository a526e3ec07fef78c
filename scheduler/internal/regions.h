#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/evidence.h"

namespace floe::scheduling {

// The journal names only the last freeze before a write, so an influence can go unseen. It is
// affordable to suspect this many lists without having seen one.
inline constexpr uint32_t kFewLists = 8;

// Lists that have influenced one another, and how each such region fared in the last attempt.
// Regions are mended side by side, so a thousand copies of a conflict cost the attempts of a few.
class Regions {
 public:
  Regions(const Evidence& evidence, const Attempt& last);

  // Some list in its region was written late.
  [[nodiscard]] bool is_troubled(Node list) const { return regions_[of(list)].is_troubled; }
  [[nodiscard]] uint32_t of(Node list) const { return region_by_list_[list]; }
  // The freeze before this one in its region, both as indexes of the attempt's.
  [[nodiscard]] std::optional<uint32_t> freeze_before(uint32_t freeze) const {
    return freezes_before_[freeze];
  }

  // Whether the attempt showed anything new in a troubled region.
  [[nodiscard]] bool has_news() const { return has_news_; }
  [[nodiscard]] std::vector<Node> troubled_lists() const;  // Ascending.
  [[nodiscard]] uint32_t most_troubled_lists() const;

 private:
  struct Region {
    uint32_t lists = 0;
    bool is_troubled = false;
  };

  std::vector<uint32_t> region_by_list_;
  std::vector<Region> regions_;
  std::vector<std::optional<uint32_t>> freezes_before_;
  bool has_news_ = false;
};

}  // namespace floe::scheduling
