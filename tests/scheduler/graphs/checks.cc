#include "tests/scheduler/graphs/checks.h"

#include <algorithm>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "tests/scheduler/graphs/brute_force.h"
#include "tests/scheduler/graphs/oracle.h"
#include "tests/scheduler/graphs/shrink.h"
#include "tests/scheduler/scheduler_test_peer.h"

namespace floe::graphs {
namespace {

using Fault = std::optional<std::string>;

// The oracle is slow, so it follows this many of the first attempts, and as many of a search.
constexpr uint32_t kAttemptsWithOracle = 3;
// A shuffled run is judged on what it accepts, not on what it misses, so it need not search long.
constexpr uint32_t kShuffledSearchAttempts = 4;

Precedence precedence_of(const Program& program) {
  return std::get<Precedence>(Precedence::from_rules(program.rules));
}

// The oracle takes its ranks from Precedence too, so they need a check of their own.
Fault check_ranks(const Program& program) {
  const Precedence precedence = precedence_of(program);
  for (const auto [first, then] : program.rules) {
    if (precedence.rank(first) == 0 || precedence.rank(first) >= precedence.rank(then)) {
      return "the ranks break a precedence rule";
    }
  }
  return std::nullopt;
}

Fault check_attempts(const Program& program, Discipline discipline) {
  FreezeOrder order({.precedence = precedence_of(program), .discipline = discipline});
  SchedulerTestPeer::limit_search(order, kAttemptsWithOracle);
  for (uint32_t attempt = 1;; ++attempt) {
    if (attempt <= kAttemptsWithOracle || order.stats().search_attempts > 0) {
      if (const Fault fault = compare_with_oracle(program, order)) {
        return absl::StrCat("attempt ", attempt, ", ", *fault);
      }
    }
    Scheduler scheduler(order);
    Interpreter(program, scheduler).execute();
    if (!order.retry(scheduler)) return std::nullopt;
  }
}

Fault check_story(const Program& program, const OrderFailure& failure) {
  const std::vector<ConflictStep>& steps = failure.steps;
  if (steps.empty() || steps.back().effect != ConflictStep::Effect::kLateWrite ||
      steps.back().affected != failure.late_relation) {
    return "a failure does not end in its late write";
  }
  for (size_t index = 0; index < steps.size(); ++index) {
    const ConflictStep& step = steps[index];
    if (failure.is_cycle && step.affected != steps[(index + 1) % steps.size()].frozen) {
      return "a cycle's steps do not join up";
    }
    if (step.effect == ConflictStep::Effect::kMadeCandidate) continue;
    if (!step.site || program.lists[program.statements[static_cast<size_t>(*step.site)].target] !=
                          step.affected) {
      return "a step names a statement that does not write its list";
    }
  }
  return std::nullopt;
}

Fault check_suggestion(const Program& program, const PolicySuggestion& suggestion) {
  std::vector<PrecedenceRule> rules = program.rules;
  rules.insert(rules.end(), suggestion.rules.begin(), suggestion.rules.end());
  if (std::holds_alternative<Precedence>(Precedence::from_rules(rules))) return std::nullopt;
  return "the suggested rules contradict the given ones";
}

Fault check_solution(const Program& program, const Solution& solution,
                     const std::optional<std::set<Answer>>& answers) {
  if (solution.failure) {
    if (solution.failure->reason == RunResult::kNoOrder && answers && !answers->empty()) {
      return "no order is said to exist, but brute force has one";
    }
    return check_story(program, *solution.failure);
  }
  if (Fault fault = replay(program, solution.execution)) return fault;
  if (answers && solution.execution.is_clean() && !answers->contains(solution.execution.answer)) {
    return "no freeze order gives the accepted answer";
  }
  return check_suggestion(program, solution.suggestion);
}

bool waits_for_idle(const Program& program) {
  return std::ranges::any_of(program.statements, [](const Statement& statement) {
    return statement.manner.start == Manner::Start::kWhenIdle;
  });
}

Verdict judge(const Solution& solution, const std::set<Answer>& answers) {
  if (solution.failure && solution.failure->reason == RunResult::kNoOrder) return Verdict::kRefuted;
  if (answers.empty()) return Verdict::kUnsolvable;
  if (solution.failure) return Verdict::kMissed;
  if (!solution.execution.is_clean()) return Verdict::kOtherError;
  return solution.stats.search_attempts > 0 ? Verdict::kSolvedBySearch : Verdict::kSolved;
}

}  // namespace

Solution solve(const Program& program, FreezeOrderOptions options,
               std::optional<uint32_t> max_search_attempts) {
  options.precedence = precedence_of(program);
  FreezeOrder order(std::move(options));
  if (max_search_attempts) SchedulerTestPeer::limit_search(order, *max_search_attempts);
  Execution execution;
  static_cast<void>(floe::solve(
      order, [&](Scheduler& scheduler) { execution = Interpreter(program, scheduler).execute(); }));
  return {std::move(execution), order.failure(), order.suggest_policy(), order.stats()};
}

Report check(const Program& program, bool asks_oracle) {
  if (Fault fault = check_ranks(program)) return {fault};

  std::optional<std::set<Answer>> answers;
  if (program.lists.size() <= kMaxBruteForceLists) answers = brute_force(program);
  Report report;
  for (const Discipline discipline : kDisciplines) {
    const std::string prefix = absl::StrCat(name_of(discipline), ": ");
    if (Fault fault = asks_oracle ? check_attempts(program, discipline) : std::nullopt)
      return {prefix + *fault};
    const Solution solution = solve(program, {.discipline = discipline});
    if (Fault fault = check_solution(program, solution, answers)) return {prefix + *fault};
    report.verdicts[discipline] =
        answers && !waits_for_idle(program) ? judge(solution, *answers) : Verdict::kNotJudged;
    report.attempts = std::max(report.attempts, solution.attempts());
  }
  const Solution shuffled = solve(program, {.shuffle_seed = 1}, kShuffledSearchAttempts);
  if (Fault fault = check_solution(program, shuffled, answers)) return {"shuffled: " + *fault};
  return report;
}

std::string describe_fault(const Program& program) {
  const Program minimal =
      shrink(program, [](const Program& smaller) { return check(smaller).fault.has_value(); });
  return absl::StrCat(check(minimal).fault.value_or("no fault"), "\n", to_string(minimal));
}

}  // namespace floe::graphs
