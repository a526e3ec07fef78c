#include "scheduler/internal/line.h"

#include <algorithm>
#include <functional>
#include <tuple>
#include <utility>

namespace floe::scheduling {

Line::Line(const Precedence& precedence) : precedence_(precedence) {
  uint32_t highest = 0;
  for (const PrecedenceRule& rule : precedence.rules()) {
    highest = std::max(highest, precedence.rank(rule.then));
  }
  ranks_.resize(size_t{highest} + 2);
}

void Line::admit(ListId id, List& list) {
  list.standing = Standing::kInLine;
  list.has_joined = true;
  joined_.push_back(id);
}

std::vector<ListId> Line::recall(Lists& lists) {
  pass_all();
  std::vector<ListId> wanted = std::exchange(recalled_, {});
  std::erase_if(wanted, [&](ListId id) {
    List& list = lists[id];
    list.is_recalled = false;
    return list.state != List::State::kOpen || !list.is_wanted();
  });
  std::ranges::sort(wanted, {}, [&](ListId id) { return lists[id].arrival; });
  for (const ListId id : wanted) join(id, lists[id]);
  return wanted;
}

std::vector<ListId> Line::sweep(Lists& lists) {
  std::vector<ListId> taken;
  std::vector<ListId> followed;
  for (const ListId id : std::exchange(joined_, {})) {
    List& list = lists[id];
    list.has_joined = false;
    catch_up(list);
    if (list.state != List::State::kOpen || list.standing != Standing::kAside) continue;
    (list.followed ? followed : taken).push_back(id);
  }

  // A sweep comes when a large model is at its largest, so these are compact and never grow.
  struct Turn {
    uint64_t pass;
    uint64_t place;
    uint32_t rank;
    ListId list;
  };
  std::vector<Turn> turns;
  turns.reserve(followed.size());
  for (const ListId id : followed) {
    turns.push_back({pass_of(lists[id]), lists[id].arrival, rank(lists[id]), id});
  }
  std::ranges::sort(turns, std::ranges::greater(), [](const Turn& turn) {
    return std::tie(turn.pass, turn.rank, turn.place, turn.list);
  });
  for (const Turn& turn : turns) taken.push_back(turn.list);
  for (Rank& rank : ranks_) rank.passes.clear();
  swept_ = next_place_;
  return taken;
}

size_t Line::memory_bytes() const {
  size_t bytes = (joined_.capacity() + recalled_.capacity()) * sizeof(ListId);
  for (const Rank& rank : ranks_) bytes += sizeof(Rank) + rank.passes.capacity() * sizeof(Pass);
  return bytes;
}

void Line::join(ListId id, List& list) {
  list.standing = Standing::kInLine;
  list.arrival = next_place_++;
  if (!list.has_joined) joined_.push_back(id);
  list.has_joined = true;
}

void Line::pass(uint32_t rank, uint64_t place) {
  for (uint32_t lower = 0; lower < rank; ++lower) ranks_[lower].mark = next_place_;
  ranks_[rank].mark = place;
  if (!precedence_.rules().empty()) ranks_[rank].passes.push_back({place, next_place_, passes_++});
}

// The number of the first pass that went past the list. Without rules, places alone tell the order.
uint64_t Line::pass_of(const List& list) const {
  uint64_t first = passes_;
  for (uint32_t index = rank(list); index < ranks_.size(); ++index) {
    const std::vector<Pass>& passes = ranks_[index].passes;
    const auto found = std::ranges::upper_bound(
        passes, list.arrival, {}, index == rank(list) ? &Pass::place : &Pass::next_place);
    if (found != passes.end()) first = std::min(first, found->number);
  }
  return first;
}

}  // namespace floe::scheduling
