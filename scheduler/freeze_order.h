#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/precedence.h"
#include "scheduler/run_result.h"
#include "scheduler/stats.h"

namespace floe {

class Observer;
class Scheduler;
namespace scheduling {
struct Guidance;
struct Journal;
}  // namespace scheduling

// Which list a first attempt freezes. After a restart, and under a shuffle, it is always kArrival.
enum class Discipline : uint8_t {
  // Within a tier and rank, the one with the lowest ListSpec::arrival.
  kArrival,
  // Lists take turns, in the order in which they may have become complete, as in inmanta-core.
  kLine,
};

struct FreezeOrderOptions {
  Precedence precedence{};
  // For attempts after one that showed something new. With 0, the first late write is the failure.
  uint32_t max_restarts = 100;
  // Permutes the run queue, and the ties between candidates.
  std::optional<uint64_t> shuffle_seed{};
  Discipline discipline = Discipline::kArrival;
  // With false, what Host::run throws passes through Scheduler::run at once. That suits a host that
  // records the program's errors itself, and throws only to end the whole run.
  bool defers_exceptions = true;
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

// Why the last attempt does not count.
struct OrderFailure {
  RunResult reason;  // kNoOrder or kGaveUp; or kStopped, and then the rest is empty.
  bool is_cycle = false;
  // A cycle is in causal order. Each step affects the list that the next one freezes, and the last
  // is a late write to the list that the first froze. Otherwise there is one step, a late write.
  std::vector<ConflictStep> steps{};
  // The list that the last step wrote late, as it was frozen.
  RelationId late_relation{};
  std::optional<Site> late_read{};
  uint32_t late_members = 0;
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
// It serves one attempt at a time, on one thread. Separate instances share nothing.
class FreezeOrder {
 public:
  explicit FreezeOrder(FreezeOrderOptions options = {});
  FreezeOrder(const FreezeOrder&) = delete;
  FreezeOrder& operator=(const FreezeOrder&) = delete;
  ~FreezeOrder();

  // Set once the attempts have ended, unless the last one ran to its end with no late write.
  [[nodiscard]] const std::optional<OrderFailure>& failure() const { return failure_; }
  // A freeze of the last attempt which led to a write to a list that could as well have been frozen
  // first. If there is one, another valid order may give another result. Linear in its writes.
  [[nodiscard]] std::optional<ConflictStep> find_choice() const;
  // Rules that, added to the given ones, avoid the restarts. Linear in the last attempt's writes.
  [[nodiscard]] PolicySuggestion suggest_policy() const;
  // The first late write of the attempt that was last thrown away.
  [[nodiscard]] const std::optional<LateWrite>& restart_cause() const { return restart_cause_; }
  [[nodiscard]] const Precedence& precedence() const { return options_.precedence; }
  [[nodiscard]] const SchedulerStats& stats() const { return stats_; }

  // For a host that cannot undo its attempt. From now on, a late write is the failure.
  void forbid_restarts() { options_.max_restarts = max_search_attempts_ = 0; }
  // For a host that has an error which no order can mend. This attempt is the last, as kStopped.
  void abandon() { is_abandoned_ = true; }

  // The step of solve(), for a host that runs its own loop. It learns from an attempt, which is
  // then over. True: throw the attempt away, and run another with a new Scheduler. False: that
  // attempt is the last, and it counts exactly if failure() is empty.
  [[nodiscard]] bool retry(const Scheduler& attempt);

 private:
  friend class Scheduler;
  friend class SchedulerTestPeer;
  friend RunResult solve(FreezeOrder& order, const std::function<void(Scheduler&)>& attempt,
                         Observer* observer);
  struct Learning;

  // For an attempt with a late write. Plans the next one, or else sets the failure.
  void learn(const scheduling::Journal& journal);
  // For the next attempt. Null before the first late write.
  [[nodiscard]] const scheduling::Guidance* guidance() const;

  FreezeOrderOptions options_;
  uint32_t max_search_attempts_ = 1000;
  bool is_abandoned_ = false;
  SchedulerStats stats_;
  std::unique_ptr<Learning> learning_;  // Made at the first late write.
  std::optional<OrderFailure> failure_;
  std::optional<LateWrite> restart_cause_;
  std::shared_ptr<const scheduling::Journal> last_journal_;  // Once the attempts have ended.
  std::unique_ptr<Scheduler> attempt_;                       // That of solve().
};

}  // namespace floe
