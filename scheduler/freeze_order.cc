#include "scheduler/freeze_order.h"

#include <utility>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/conflicts.h"
#include "scheduler/internal/dice.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/floors.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/patience.h"
#include "scheduler/internal/plan.h"
#include "scheduler/internal/policy.h"
#include "scheduler/internal/regions.h"
#include "scheduler/scheduler.h"

namespace floe {
namespace {

LateWrite first_late_write(const scheduling::Attempt& attempt) {
  const scheduling::Attempt::Edge& edge = attempt.first_late_edge();
  const scheduling::Attempt::Freeze& list = *attempt.freeze_of(edge.arc.to);
  return {list.identity, list.relation, list.members, list.read, edge.site};
}

}  // namespace

// docs/freeze-order.md tells how these work together.
struct FreezeOrder::Learning {
  explicit Learning(uint64_t seed) : dice(seed) {}

  scheduling::Dice dice;
  scheduling::Evidence evidence;
  scheduling::Floors floors;
  scheduling::Guidance guidance;
  scheduling::Patience patience;
  scheduling::Conflicts conflicts;
};

FreezeOrder::FreezeOrder(FreezeOrderOptions options) : options_(std::move(options)) {}
FreezeOrder::~FreezeOrder() = default;

bool FreezeOrder::retry(const Scheduler& attempt) {
  const bool is_valid = !attempt.journal_.has_late_write;
  if (is_valid && !learning_) return false;
  if (!learning_) learning_ = std::make_unique<Learning>(options_.shuffle_seed.value_or(0));
  auto& [dice, evidence, floors, guidance, patience, conflicts] = *learning_;
  const scheduling::Attempt record(attempt.journal_, attempt.lists_, guidance.nodes);
  if (is_valid) {
    const auto nodes = static_cast<scheduling::Node>(guidance.nodes.size());
    suggestion_ = scheduling::suggest_policy(record, conflicts.written_late(nodes), precedence());
    return false;
  }

  conflicts.add(record);
  evidence.add(record);
  const scheduling::Regions regions(evidence, record);
  uint64_t& attempts = regions.has_news() ? stats_.restarts : stats_.search_attempts;
  const uint32_t limit = regions.has_news() ? options_.max_restarts : options_.max_search_attempts;
  if (!patience.bears(record, evidence, regions, floors.by_list()) || attempts >= limit) {
    failure_ = conflicts.explain(patience.best());
    failure_->reached_max_restarts = regions.has_news() && attempts >= limit;
    return false;
  }
  ++attempts;
  restart_cause_ = first_late_write(record);
  floors.revise(evidence, record, regions, dice);
  scheduling::plan(evidence, record, regions, floors.by_list(), dice, guidance);
  return true;
}

std::optional<ConflictStep> FreezeOrder::find_choice(const Scheduler& attempt) const {
  absl::flat_hash_map<Identity, scheduling::Node> nodes;
  if (learning_) nodes = learning_->guidance.nodes;
  const scheduling::Attempt record(attempt.journal_, attempt.lists_, nodes);
  for (const scheduling::Attempt::Edge& edge : record.edges) {
    const bool is_forced = learning_ && learning_->conflicts.has(edge.arc);
    if (edge.is_write() && !is_forced && edge.earlier_tier &&
        edge.earlier_tier <= record.freezes[edge.freeze].tier) {
      return record.describe(edge);
    }
  }
  return std::nullopt;
}

const scheduling::Guidance* FreezeOrder::guidance() const {
  return learning_ ? &learning_->guidance : nullptr;
}

}  // namespace floe
