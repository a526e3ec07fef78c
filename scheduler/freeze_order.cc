#include "scheduler/freeze_order.h"

#include <utility>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/conflicts.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/learner.h"
#include "scheduler/internal/policy.h"
#include "scheduler/internal/search.h"
#include "scheduler/scheduler.h"

namespace floe {
namespace {

// Learning has stopped making progress after this many attempts in a row with no new late edge.
constexpr uint32_t kFruitlessAttempts = 3;
// A search ends once its attempts add up to this many waiter runs, lists and members,
constexpr uint64_t kMaxSearchWork = 500'000;
// except that a program of any size gets this many attempts.
constexpr uint64_t kLeastSearchAttempts = 4;

}  // namespace

struct FreezeOrder::Learning {
  scheduling::Guidance guidance;
  scheduling::Learner learner;
  scheduling::Conflicts conflicts;
  uint32_t fruitless_attempts = 0;

  // Set when the search begins, as its forced orders would tell a less natural story.
  std::optional<OrderFailure> explanation;
  scheduling::Search search;
  uint64_t search_work = 0;
};

FreezeOrder::FreezeOrder(FreezeOrderOptions options) : options_(std::move(options)) {}
FreezeOrder::~FreezeOrder() = default;

bool FreezeOrder::retry(const Scheduler& attempt) {
  const bool is_valid = !attempt.journal_.has_late_write;
  if (is_valid && !learning_) return false;
  if (!learning_) learning_ = std::make_unique<Learning>();
  auto& [guidance, learner, conflicts, fruitless_attempts, explanation, search, search_work] =
      *learning_;
  const scheduling::Attempt record(attempt.journal_, attempt.lists_, guidance.nodes);
  if (is_valid) {
    const auto nodes = static_cast<scheduling::Node>(guidance.nodes.size());
    suggestion_ = scheduling::suggest_policy(record, conflicts.written_late(nodes), precedence());
    return false;
  }

  fruitless_attempts = conflicts.add(record) ? 0 : fruitless_attempts + 1;
  learner.learn(record);
  // Most programs need one restart at most, and should not pay for a search.
  if (stats_.restarts > 0) search.link(record);
  if (!explanation && fruitless_attempts == kFruitlessAttempts) {
    explanation = conflicts.explain(record);
  }

  if (explanation) {
    const bool is_spent =
        stats_.search_attempts >= options_.max_search_attempts ||
        (stats_.search_attempts >= kLeastSearchAttempts && search_work >= kMaxSearchWork);
    if (is_spent || !search.step(record)) {
      failure_ = explanation;
      return false;
    }
    search_work += attempt.journal_.work + attempt.lists_.size();
    guidance.floors = search.floors();
    ++stats_.search_attempts;
  } else if (stats_.restarts >= options_.max_restarts) {
    failure_ = conflicts.explain(record);
    return false;
  } else {
    ++stats_.restarts;
  }
  learner.guide(guidance);
  return true;
}

const scheduling::Guidance* FreezeOrder::guidance() const {
  return learning_ ? &learning_->guidance : nullptr;
}

}  // namespace floe
