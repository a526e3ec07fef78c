#include "scheduler/internal/retry_budget.h"

#include <algorithm>
#include <vector>

namespace floe::scheduling {
namespace {

// How many attempts may fail to beat the best: so many for each list of a troubled region,
constexpr uint32_t kAttemptsPerList = 16;
constexpr uint32_t kMostAttempts = 80;
// but once their work adds up to this, no more than the least.
constexpr uint64_t kMostWork = 4'000'000;
constexpr uint32_t kLeastAttempts = 8;
// In all, if the only obstacle is a list that feeds itself.
constexpr uint32_t kAttemptsWhenCornered = 5;

// A list that fed itself even as a last resort. Every late write must follow from such lists: any
// other may hide a branch that gives them the member they lack.
std::optional<Node> find_cornered(const Attempt& attempt, const Evidence& evidence,
                                  std::span<const uint32_t> floors) {
  std::vector<Node> cornered = evidence.self_feeders();
  std::erase_if(cornered, [&](Node list) {
    return list >= floors.size() || attempt.freeze_of(list)->members >= floors[list];
  });
  if (cornered.empty()) return std::nullopt;

  const Digraph graph(static_cast<Node>(evidence.lists().size()), evidence.influences());
  const std::vector<bool> follows = graph.reachable(cornered);
  const bool explains_all = std::ranges::all_of(attempt.edges, [&](const Attempt::Edge& edge) {
    return !edge.is_late() || follows[edge.arc.to];
  });
  return explains_all ? std::optional(cornered.front()) : std::nullopt;
}

}  // namespace

void RetryBudget::add(const Attempt& attempt) {
  ++attempts_;
  ++attempts_since_best_;
  work_since_best_ += attempt.work;
  const auto late_lists = static_cast<uint32_t>(std::ranges::count(attempt.written_late(), true));
  if (late_lists < fewest_late_lists_) {
    best_ = attempt;
    fewest_late_lists_ = late_lists;
    attempts_since_best_ = 0;
    work_since_best_ = 0;
  }
}

bool RetryBudget::allows_retry(const Attempt& last, const Evidence& evidence,
                               const Regions& regions, std::span<const uint32_t> floors) {
  if (!self_feeding_ || !last.written_late()[*self_feeding_])
    self_feeding_ = find_cornered(last, evidence, floors);
  if (self_feeding_ && attempts_ >= kAttemptsWhenCornered) return false;

  const uint32_t allowed =
      work_since_best_ >= kMostWork
          ? kLeastAttempts
          : std::min(kAttemptsPerList * regions.most_troubled_lists(), kMostAttempts);
  return regions.has_news() || attempts_since_best_ < allowed;
}

bool RetryBudget::allows_search() const {
  return work_since_best_ < kMostWork || attempts_since_best_ < kLeastAttempts;
}

}  // namespace floe::scheduling
