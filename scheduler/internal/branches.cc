#include "scheduler/internal/branches.h"

#include <algorithm>
#include <utility>

namespace floe::scheduling {

bool Branches::split(std::vector<Suspect> suspects, bool is_dead_end) {
  std::erase_if(suspects, [&](const Suspect& suspect) {
    return suspect.members >= assumption(suspect.node).most;
  });
  if (!suspects.empty()) {
    const uint32_t cost = (current_ ? current_->cost : 0) + (is_dead_end ? 1 : 0);
    untried_.insert({cost, static_cast<uint32_t>(conflicts_.size()), 0});
    conflicts_.push_back({current_, std::move(suspects)});
  }
  if (untried_.empty()) return false;

  const Branch next = untried_.extract(untried_.begin()).value();
  if (next.suspect + 1 < conflicts_[next.conflict].suspects.size()) {
    untried_.insert({next.cost + 1, next.conflict, next.suspect + 1});
  }
  current_ = next;
  collect_assumptions();
  return true;
}

Branches::Range Branches::assumption(Node node) const {
  const auto found = assumed_.find(node);
  return found == assumed_.end() ? Range{} : found->second;
}

void Branches::collect_assumptions() {
  assumed_.clear();
  for (auto branch = current_; branch; branch = conflicts_[branch->conflict].found_in) {
    for (uint32_t index = 0; index <= branch->suspect; ++index) {
      const auto [node, members] = conflicts_[branch->conflict].suspects[index];
      Range& range = assumed_[node];
      if (index == branch->suspect) {
        range.least = std::max(range.least, members + 1);
      } else {
        range.most = std::min(range.most, members);
      }
    }
  }
}

}  // namespace floe::scheduling
