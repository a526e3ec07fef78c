#include "scheduler/internal/search.h"

#include <algorithm>
#include <utility>

namespace floe::scheduling {

void Search::add(const Attempt& attempt, const Regions& regions) {
  regroup(regions.troubled_lists());
  if (!applies()) return;
  for (const Attempt::Edge& edge : attempt.edges) {
    if (!edge.is_late()) continue;
    for (const Node list : {edge.arc.from, edge.arc.to})
      traits_[*member_of(list)].is_in_conflict = true;
  }
  // Only a restart notes which lists could be frozen, and a host may act otherwise before one.
  if (attempt.is_restart) record(attempt);

  // A host that does not repeat itself may miss the target. Passing over it ensures an end.
  if (std::exchange(has_steered_, false) && !states_.contains(target_) && !is_refuted(target_)) {
    nogoods_.push_back(target_);
    is_exact_ = false;
  }
  path_.clear();
  descend(kNothingFrozen);
}

// Past the target, the attempt avoids the freezes that are known to fail.
void Search::steer(Guidance& guidance) {
  std::vector<Member> order = path_;
  for (const Member member : by_conflicts()) {
    if (target_[member] == kOpen) order.push_back(member);
  }
  for (uint32_t place = 0; place < order.size(); ++place) {
    const Member member = order[place];
    uint32_t floor = target_[member];
    if (floor == kOpen) {
      floor = sizes_before_target_[member] == kOpen ? 0 : sizes_before_target_[member];
      while (is_refuted(target_, member, floor)) ++floor;
    }
    Guidance::Advice& advice = guidance.advice[group_[member]];
    advice.is_searched = true;
    advice.place = place;
    advice.floor = std::max(floor, traits_[member].lower);
  }
  has_steered_ = true;
}

// What is known of the whole program stays true when new lists turn up.
void Search::regroup(std::vector<Node> group) {
  const bool has_only_grown = std::ranges::mismatch(group_, group).in1 == group_.end();
  if (group != group_ && !(has_only_grown && is_exact_)) *this = {};
  group_ = std::move(group);
}

// Notes each state that the attempt passed through, up to its first late write.
void Search::record(const Attempt& attempt) {
  is_exact_ &= attempt.is_repeatable;
  Sizes sizes{};
  for (const Attempt::Read& read : attempt.reads) {
    if (const std::optional<Member> member = member_of(read.node)) {
      sizes[*member] = read.first_size;
      traits_[*member].lower = read.lower;
    } else {
      is_exact_ = false;
    }
  }

  Sizes frozen = kNothingFrozen;
  // The states since the last write. A valid order through one of them must get past all these
  // freezes, so it makes a freeze that is still open after them, at the same size.
  std::vector<Sizes> unchanged;
  auto edge = attempt.edges.begin();
  for (uint32_t index = 0, last = attempt.first_late_edge().freeze; index <= last; ++index) {
    const Attempt::Freeze& freeze = attempt.freezes[index];
    if (const std::optional<Member> member = member_of(freeze.node)) {
      const Sizes choices = choices_before(index, attempt, sizes);
      unchanged.push_back(frozen);
      for (const Sizes& earlier : unchanged) {
        std::vector<Sizes>& known = states_[earlier].choices;
        if (std::ranges::count(known, choices) == 0) known.push_back(choices);
      }
      frozen[*member] = freeze.members;
    } else {
      is_exact_ = false;
    }

    if (freeze.revealed_members) unchanged.clear();
    for (; edge != attempt.edges.end() && edge->freeze == index; ++edge) {
      const std::optional<Member> written = member_of(edge->arc.to);
      if (!edge->is_write() || !written) continue;
      ++sizes[*written];
      unchanged.clear();
    }
  }
  nogoods_.push_back(frozen);
}

// No valid order freezes a list below its lower bound.
Search::Sizes Search::choices_before(uint32_t freeze, const Attempt& attempt,
                                     const Sizes& sizes) const {
  Sizes choices = kNothingFrozen;
  for (const Attempt::Read& read : attempt.reads) {
    if (freeze < read.first_freeze || freeze >= read.end_freeze) continue;
    const std::optional<Member> member = member_of(read.node);
    if (member && sizes[*member] >= read.lower) choices[*member] = sizes[*member];
  }
  return choices;
}

std::optional<Search::Member> Search::member_of(Node list) const {
  const auto found = std::ranges::find(group_, list);
  return found == group_.end() ? std::nullopt : std::optional<Member>(found - group_.begin());
}

// Freezing the lists in conflict first gives small nogoods, which rule out the most.
std::vector<Search::Member> Search::by_conflicts() const {
  std::vector<Member> members;
  for (const bool is_in_conflict : {true, false}) {
    for (Member member = 0; member < group_.size(); ++member) {
      if (traits_[member].is_in_conflict == is_in_conflict) members.push_back(member);
    }
  }
  return members;
}

// Looks for a target at or below this state. Its depth is at most the size of the group.
bool Search::descend(const Sizes& frozen) {
  if (is_refuted(frozen)) return false;
  const auto found = states_.find(frozen);
  if (found == states_.end()) {
    target_ = frozen;
    return true;
  }
  const Sizes& choices = found->second.choices.front();
  for (const Member member : by_conflicts()) {
    if (choices[member] == kOpen) continue;
    if (has_no_way_on(frozen, found->second)) break;
    Sizes next = frozen;
    next[member] = choices[member];
    path_.push_back(member);
    sizes_before_target_ = choices;
    if (descend(next)) return true;
    path_.pop_back();
  }
  nogoods_.push_back(frozen);
  return false;
}

bool Search::is_refuted(const Sizes& frozen) const {
  const auto agrees = [](uint32_t ruled_out, uint32_t size) {
    return ruled_out == kOpen || ruled_out == size;
  };
  return std::ranges::any_of(
      nogoods_, [&](const Sizes& nogood) { return std::ranges::equal(nogood, frozen, agrees); });
}

bool Search::is_refuted(Sizes frozen, Member member, uint32_t size) const {
  frozen[member] = size;
  return is_refuted(frozen);
}

bool Search::has_no_way_on(const Sizes& frozen, const State& state) const {
  return std::ranges::any_of(state.choices, [&](const Sizes& choices) {
    for (Member member = 0; member < group_.size(); ++member) {
      if (choices[member] != kOpen && !is_refuted(frozen, member, choices[member])) return false;
    }
    return true;
  });
}

}  // namespace floe::scheduling
