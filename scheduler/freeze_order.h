#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/precedence.h"
#include "scheduler/stats.h"

namespace floe {

class Scheduler;
namespace scheduling {
struct Guidance;
}

// Which list a first attempt freezes. After a restart, and under a shuffle, it is always kArrival.
enum class Discipline : uint8_t {
  // Within a tier and rank, the one with the lowest ListSpec::arrival.
  kArrival,
  // Lists take turns, in the order in which they may have become complete: see docs/scheduler.md.
  kLine,
};

struct FreezeOrderOptions {
  Precedence precedence{};
  // For attempts after one that showed something new. With 0, the first late write is the failure.
  uint32_t max_restarts = 100;
  // Permutes the run queue, and the ties between candidates.
  std::optional<uint64_t> shuffle_seed{};
  // For attempts that rest on a guess. The scheduler mostly gives up far sooner by itself.
  uint32_t max_search_attempts = 1000;
  Discipline discipline = Discipline::kArrival;
};

// A list of `frozen` was frozen with `members` members for the read at `read`. That had an effect
// on a list of `affected`.
struct ConflictStep {
  enum class Effect : uint8_t { kLateWrite, kWrite, kMadeCandidate };

  RelationId frozen;
  uint32_t members;
  std::optional<Site> read;  // Empty if no read needed the list complete.
  Effect effect;
  RelationId affected;
  std::optional<Site> site;  // The write, or for kMadeCandidate the read that now waits, if any.
  Identity frozen_list = 0;
  Identity affected_list = 0;
};

// Why no order was found. Neither reason proves that none exists.
struct OrderFailure {
  enum class Reason : uint8_t { kCycle, kGaveUp };

  Reason reason;
  // kCycle: in causal order. Each step affects the list that the next one freezes, and the last is
  // a late write to the list that the first froze.
  // kGaveUp: a single step, a late write.
  std::vector<ConflictStep> steps;
  // The list that the last step wrote late, as it was frozen.
  RelationId late_relation;
  std::optional<Site> late_read;
  uint32_t late_members;
  Identity late_list = 0;
  bool reached_max_restarts = false;  // While attempts still showed something new.
};

// A list was frozen with `members` members, and then written.
struct LateWrite {
  Identity list;
  RelationId relation;
  uint32_t members;
  std::optional<Site> read;  // Empty if no read needed the list complete.
  Site write;
};

struct PolicySuggestion {
  std::vector<PrecedenceRule> rules;  // They never contradict the given ones.
  // Relations whose lists no rule between relations can put in the order that worked.
  std::vector<RelationId> needs_instance_order;
};

// What outlives an attempt: the precedence, all that was learned from late writes, the counters.
//
//   FreezeOrder order;
//   for (bool again = true; again;) {
//     Scheduler scheduler(order);
//     MyHost host(scheduler);  // Starts from nothing each time.
//     scheduler.run(host);
//     again = order.retry(scheduler);
//   }
//
// It serves one attempt at a time, on one thread. Separate instances share nothing.
class FreezeOrder {
 public:
  explicit FreezeOrder(FreezeOrderOptions options = {});
  FreezeOrder(const FreezeOrder&) = delete;
  FreezeOrder& operator=(const FreezeOrder&) = delete;
  ~FreezeOrder();

  // Learns from a finished or stopped attempt, which must not be run any further.
  // True: throw the attempt away, and run another with a new Scheduler.
  // False: that attempt is the last, and it is valid exactly if failure() is empty.
  [[nodiscard]] bool retry(const Scheduler& attempt);
  // For a host that cannot undo its attempt. From now on, a late write is the failure.
  void forbid_restarts() { options_.max_restarts = options_.max_search_attempts = 0; }

  // A freeze of that attempt which led to a write to a list that could as well have been frozen
  // first. If there is one, another valid order may give another result. Linear in its writes.
  [[nodiscard]] std::optional<ConflictStep> find_choice(const Scheduler& attempt) const;

  [[nodiscard]] const std::optional<OrderFailure>& failure() const { return failure_; }
  // The first one of the attempt that was last thrown away.
  [[nodiscard]] const std::optional<LateWrite>& restart_cause() const { return restart_cause_; }
  // After a success: rules that, added to the given ones, avoid the restarts.
  [[nodiscard]] PolicySuggestion suggest_policy() const { return suggestion_; }
  [[nodiscard]] const Precedence& precedence() const { return options_.precedence; }
  [[nodiscard]] const SchedulerStats& stats() const { return stats_; }

 private:
  friend class Scheduler;
  friend class SchedulerTestPeer;
  struct Learning;

  // For the next attempt. Null before the first late write.
  [[nodiscard]] const scheduling::Guidance* guidance() const;

  FreezeOrderOptions options_;
  SchedulerStats stats_;
  std::unique_ptr<Learning> learning_;  // Made at the first late write.
  std::optional<OrderFailure> failure_;
  std::optional<LateWrite> restart_cause_;
  PolicySuggestion suggestion_;
};

}  // namespace floe
