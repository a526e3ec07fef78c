#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduler/internal/list.h"
#include "scheduler/precedence.h"

namespace floe::scheduling {

// The places of the lists under Discipline::kLine.
//
// Choosing a list passes all that stand before it, and there may be millions that nothing wants.
// So nothing is ever taken from the line: each rank only has a mark, and a list finds out that it
// was passed at its next event. That leaves no key in the heap stale, because a list that is wanted
// and has no promise is chosen, never passed.
class Line {
 public:
  explicit Line(const Precedence& precedence);

  // Places below `end` are taken.
  void reserve(uint64_t end) { next_place_ = std::max(next_place_, end); }
  // For a new list that has stood at its `arrival` since that place was reserved.
  void admit(ListId id, List& list);
  // Whether a sweep came after the place was reserved.
  [[nodiscard]] bool was_swept(uint64_t place) const { return place < swept_; }

  // Call it after each event on an open list.
  void update(ListId id, List& list) {
    catch_up(list);
    list.was_wanted = list.is_wanted();
    if (list.standing == Standing::kOut) {
      if (list.promises == 0 && list.members >= list.lower) join(id, list);
    } else if (list.standing == Standing::kAside && list.was_wanted && !list.is_recalled) {
      list.is_recalled = true;
      recalled_.push_back(id);
    }
  }
  // Notes it if the list has been passed since its last event.
  void catch_up(List& list) const {
    if (list.standing == Standing::kInLine && list.arrival < ranks_[rank(list)].mark) {
      list.standing = list.was_wanted ? Standing::kOut : Standing::kAside;
    }
  }

  // Passes all that stand before this list, which is in line.
  void choose(const List& list) { pass(rank(list), list.arrival); }
  void pass_all() { pass(static_cast<uint32_t>(ranks_.size() - 1), 0); }
  // Passes all, and then lets those that stood aside and are now wanted join again. Returns them.
  std::vector<ListId> recall(Lists& lists);
  // Takes all that stand aside. Of those with gradual readers, the last to step aside comes first.
  std::vector<ListId> sweep(Lists& lists);

  [[nodiscard]] size_t memory_bytes() const;

 private:
  // The line moved up to `place` in one rank, and so past all that stood in lower ranks.
  struct Pass {
    uint64_t place;
    uint64_t next_place;
    uint64_t number;
  };
  struct Rank {
    uint64_t mark = 0;         // Lower places have been passed.
    std::vector<Pass> passes;  // Since the last sweep, and only if there are rules.
  };

  [[nodiscard]] uint32_t rank(const List& list) const { return precedence_.rank(list.relation); }
  void join(ListId id, List& list);
  void pass(uint32_t rank, uint64_t place);
  [[nodiscard]] uint64_t pass_of(const List& list) const;

  const Precedence& precedence_;
  std::vector<Rank> ranks_;  // The last has no lists, and stands for the end of the line.
  uint64_t next_place_ = 0;
  uint64_t swept_ = 0;
  uint64_t passes_ = 0;
  std::vector<ListId> joined_;    // Since the last sweep.
  std::vector<ListId> recalled_;  // The lists that were wanted at some time while they stood aside.
};

}  // namespace floe::scheduling
