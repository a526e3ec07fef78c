#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/regions.h"

namespace floe::scheduling {

// Tries the freeze orders of a small group of lists, systematically.
//
// What a program does depends only on which lists are frozen at which sizes, and not on the order
// that led there. Call that a state. A further freeze only adds writes, so a state with a late
// write is a nogood: no valid order ends with all those lists at those sizes. A state whose every
// next freeze leads to a nogood is one too. The search walks the states that attempts have shown,
// depth first, and sends the next attempt to the first one that is neither known nor ruled out.
// Once the empty state is a nogood, no order is left.
//
// The group is all the lists in regions with a late write. The search takes other lists to have no
// influence on it, so it proves something only if no other list was ever read.
class Search {
 public:
  // Notes an attempt that had a late write, and picks the state for the next one.
  void add(const Attempt& attempt, const Regions& regions);

  // Whether the group is small enough. Only then do the other methods mean anything.
  [[nodiscard]] bool applies() const { return group_.size() <= kFewLists; }
  [[nodiscard]] bool is_exhausted() const { return is_refuted(kNothingFrozen); }
  // Whether its nogoods hold for the whole program.
  [[nodiscard]] bool is_exact() const { return is_exact_; }

  // Changes a plan, so that the next attempt passes through the state that was picked.
  void steer(Guidance& guidance);

 private:
  using Member = uint32_t;  // An index into the group.
  // By member: the size at which it is frozen, or kOpen.
  using Sizes = std::array<uint32_t, kFewLists>;
  static constexpr uint32_t kOpen = UINT32_MAX;
  static constexpr Sizes kNothingFrozen = [] {
    Sizes sizes{};
    sizes.fill(kOpen);
    return sizes;
  }();

  struct State {
    // Sets of freezes. A valid order that passes through this state makes one freeze of each set.
    // The first set is the lists that can be frozen here.
    std::vector<Sizes> choices;
  };
  struct Traits {
    uint32_t lower = 0;
    bool is_in_conflict = false;  // It was written late, or frozen just before a late write.
  };

  void regroup(std::vector<Node> group);
  void record(const Attempt& attempt);
  [[nodiscard]] Sizes choices_before(uint32_t freeze, const Attempt& attempt,
                                     const Sizes& sizes) const;
  [[nodiscard]] std::optional<Member> member_of(Node list) const;
  [[nodiscard]] std::vector<Member> by_conflicts() const;

  bool descend(const Sizes& frozen);
  [[nodiscard]] bool is_refuted(const Sizes& frozen) const;
  [[nodiscard]] bool is_refuted(Sizes frozen, Member member, uint32_t size) const;
  [[nodiscard]] bool has_no_way_on(const Sizes& frozen, const State& state) const;

  std::vector<Node> group_;
  std::array<Traits, kFewLists> traits_{};
  absl::flat_hash_map<Sizes, State> states_;
  std::vector<Sizes> nogoods_;
  bool is_exact_ = true;

  std::vector<Member> path_;  // The freezes that lead to the target.
  Sizes target_ = kNothingFrozen;
  Sizes sizes_before_target_ = kNothingFrozen;
  bool has_steered_ = false;
};

}  // namespace floe::scheduling
