#include "scheduler/freeze_order.h"

#include <utility>

#include "scheduler/internal/attempt.h"
#include "scheduler/internal/conflicts.h"
#include "scheduler/internal/evidence.h"
#include "scheduler/internal/floors.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/plan.h"
#include "scheduler/internal/policy.h"
#include "scheduler/internal/random.h"
#include "scheduler/internal/refuse.h"
#include "scheduler/internal/regions.h"
#include "scheduler/internal/retry_budget.h"
#include "scheduler/internal/search.h"
#include "scheduler/scheduler.h"

namespace floe {
namespace {

using scheduling::refuse;

LateWrite first_late_write(const scheduling::Attempt& attempt) {
  const scheduling::Attempt::Edge& edge = attempt.first_late_edge();
  const scheduling::Attempt::Freeze& list = *attempt.freeze_of(edge.arc.to);
  return {list.identity, list.relation, list.members, list.read, edge.site};
}

}  // namespace

// docs/freeze-order.md tells how these work together.
struct FreezeOrder::Learning {
  explicit Learning(uint64_t seed) : random(seed) {}

  scheduling::Random random;
  scheduling::Evidence evidence;
  scheduling::Floors floors;
  scheduling::Guidance guidance;
  scheduling::RetryBudget budget;
  scheduling::Conflicts conflicts;
  scheduling::Search search;
};

FreezeOrder::FreezeOrder(FreezeOrderOptions options) : options_(std::move(options)) {}
FreezeOrder::~FreezeOrder() = default;

RunResult solve(FreezeOrder& order, const std::function<void(Scheduler&)>& attempt,
                Observer* observer) {
  if (order.attempt_) refuse("a second solve() with one FreezeOrder");
  do {
    order.attempt_.reset();
    order.attempt_ = std::make_unique<Scheduler>(order, observer);
    attempt(*order.attempt_);
  } while (order.retry(*order.attempt_));
  return order.failure_ ? order.failure_->reason : order.attempt_->result_;
}

bool FreezeOrder::retry(const Scheduler& attempt) {
  scheduling::Journal& journal = attempt.journal_;
  if (&attempt.order_ != this) refuse("retry() of an attempt of another FreezeOrder");
  if (attempt.host_ != nullptr) refuse("retry() of an attempt that is still running");
  if (journal.is_judged) refuse("a second retry() of one attempt");
  // A run that finished left none of these behind.
  if (attempt.result_ == RunResult::kFinished &&
      (journal.has_late_write || journal.has_refused_write || !attempt.runnable_.empty() ||
       attempt.blocked_reads_ != 0 || attempt.open_followed_ != 0)) {
    refuse("a write, a read or a schedule() came after run() had returned");
  }
  journal.is_judged = true;

  failure_.reset();
  if (journal.has_late_write && !is_abandoned_) {
    learn(journal);
    if (!failure_) return true;
  } else if (is_abandoned_ || attempt.stopped_ || attempt.result_ == RunResult::kStopped) {
    failure_ = {.reason = RunResult::kStopped};
  }
  last_journal_ = attempt.shared_journal_;
  return false;
}

void FreezeOrder::learn(const scheduling::Journal& journal) {
  if (!learning_) learning_ = std::make_unique<Learning>(options_.shuffle_seed.value_or(0));
  auto& [random, evidence, floors, guidance, budget, conflicts, search] = *learning_;
  const scheduling::Attempt record(journal, guidance.nodes);
  conflicts.add(record);
  evidence.add(record);
  budget.add(record);
  const scheduling::Regions regions(evidence, record);
  search.add(record, regions);

  // Learning is the quickest way to an order, while attempts show something new. After that a small
  // conflict is searched, and a large one is guessed at.
  const bool has_news = regions.has_news();
  const bool searches = search.applies() && !has_news;
  const bool is_proved = search.applies() && search.is_exhausted() && search.is_exact();
  const bool has_hope = search.applies()
                            ? has_news || (!search.is_exhausted() && budget.allows_search())
                            : budget.allows_retry(record, evidence, regions, floors.by_list());
  uint64_t& attempts = has_news ? stats_.restarts : stats_.search_attempts;
  const bool is_at_limit = attempts >= (has_news ? options_.max_restarts : max_search_attempts_);
  if (is_proved || !has_hope || is_at_limit) {
    failure_ = conflicts.explain(budget.best());
    failure_->reason = is_proved ? RunResult::kNoOrder : RunResult::kGaveUp;
    failure_->reached_max_restarts = !is_proved && has_news && is_at_limit;
    return;
  }

  ++attempts;
  restart_cause_ = first_late_write(record);
  floors.revise(evidence, record, regions, random);
  scheduling::plan(evidence, record, regions, floors.by_list(), random, guidance);
  if (searches) search.steer(guidance);
}

PolicySuggestion FreezeOrder::suggest_policy() const {
  if (!last_journal_ || !learning_ || failure_) return {};
  absl::flat_hash_map<Identity, scheduling::Node> nodes = learning_->guidance.nodes;
  const scheduling::Attempt record(*last_journal_, nodes);
  const auto count = static_cast<scheduling::Node>(nodes.size());
  return scheduling::suggest_policy(record, learning_->conflicts.written_late(count), precedence());
}

std::optional<ConflictStep> FreezeOrder::find_choice() const {
  if (!last_journal_ || last_journal_->effects.size() == 0) return std::nullopt;
  absl::flat_hash_map<Identity, scheduling::Node> nodes;
  if (learning_) nodes = learning_->guidance.nodes;
  const scheduling::Attempt record(*last_journal_, nodes);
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
