#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "tests/scheduler/graphs/brute_force.h"
#include "tests/scheduler/graphs/checks.h"
#include "tests/scheduler/graphs/generator.h"
#include "tests/scheduler/graphs/oracle.h"
#include "tests/scheduler/graphs/shrink.h"

namespace floe::graphs {
namespace {

using Action = Statement::Action;
using Effect = ConflictStep::Effect;

Guard always(uint32_t list) { return {Guard::Test::kAtLeast, list, 0}; }
Guard unless_count(uint32_t list, uint32_t count) { return {Guard::Test::kIsNot, list, count}; }
// With no promise, so that only learning can order it.
Statement add(Guard guard, uint32_t target) { return {{guard}, Action::kAddByInverse, target}; }
Statement count(uint32_t list) { return {{}, Action::kCount, list}; }

Program with_one_relation(uint32_t lists, std::vector<Statement> statements = {}) {
  return {{Relation{}}, std::vector<RelationId>(lists), std::move(statements), {}};
}

Program with_own_relations(uint32_t lists, std::vector<Statement> statements) {
  Program program{std::vector<Relation>(lists), {}, std::move(statements), {}};
  for (uint32_t list = 0; list < lists; ++list) program.lists.push_back(RelationId{list});
  return program;
}

// Each list adds to its parent once it is complete, against the order of creation.
Program tree(uint32_t size, uint32_t arity) {
  Program program = with_one_relation(size, {count(0)});
  for (uint32_t list = 1; list < size; ++list) {
    program.statements.push_back(add(always(list), (list - 1) / arity));
  }
  return program;
}

// Copies of a program that do not touch each other.
Program side_by_side(const Program& one, uint32_t copies) {
  Program all{one.relations, {}, {}, one.rules};
  for (uint32_t copy = 0; copy < copies; ++copy) {
    const auto offset = static_cast<uint32_t>(all.lists.size());
    all.lists.insert(all.lists.end(), one.lists.begin(), one.lists.end());
    for (Statement statement : one.statements) {
      statement.target += offset;
      statement.source += offset;
      for (Guard& guard : statement.guards) {
        guard.list += offset;
        if (guard.plus) *guard.plus += offset;
      }
      all.statements.push_back(std::move(statement));
    }
  }
  return all;
}

// The first random program that learning alone misses, made minimal.
Program needing_search() {
  const auto needs_search = [](const Program& program) {
    const Solution solution = solve(program);
    return solution.stats.search_attempts > 0 && !solution.failure && solution.execution.is_clean();
  };
  for (uint64_t seed = 0;; ++seed) {
    Choices choices(seed);
    const Program program = random_program(choices, 4);
    if (needs_search(program)) return shrink(program, needs_search);
  }
}

TEST(Learning, OneRestartOrdersATreeOrAPathOfAnySize) {
  for (const uint32_t arity : {1, 2}) {
    for (const uint32_t size : {10, 5000}) {
      const Program program = tree(size, arity);
      const Solution solution = solve(program);
      EXPECT_EQ(replay(program, solution.execution), std::nullopt);
      EXPECT_EQ(solution.stats.restarts, 1);
      EXPECT_EQ(solution.stats.freezes, 2 * size);
      EXPECT_LE(solution.stats.heap_operations, 6 * size);
    }
  }
}

TEST(Learning, OneRestartOrdersATreeAfterALine) {
  const Program program = tree(1000, 2);
  const Solution solution = solve(program, {.discipline = Discipline::kLine});
  EXPECT_EQ(replay(program, solution.execution), std::nullopt);
  EXPECT_EQ(solution.stats.restarts, 1);
}

TEST(Learning, OneRestartSettlesIndependentConflicts) {
  EXPECT_EQ(solve(side_by_side(tree(2, 1), 1000)).stats.restarts, 1);
}

TEST(Learning, APromiseSavesTheRestart) {
  const Solution solution =
      solve(with_one_relation(2, {count(0), {{always(1)}, Action::kAppend, 0}}));
  EXPECT_EQ(solution.stats.restarts, 0);
  EXPECT_EQ(solution.execution.answer[0].size(), 1);
}

TEST(Learning, LayeredProgramsNeedFewRestarts) {
  for (const auto& [lists, seeds, limit] : {std::tuple{8U, 100U, 4U}, {40, 20, 4}, {300, 6, 6}}) {
    for (uint64_t seed = 0; seed < seeds; ++seed) {
      Choices choices(seed);
      const auto [program, answer] = layered_program(choices, {lists, seed % 2 == 1});
      for (const Discipline discipline : kDisciplines) {
        SCOPED_TRACE(testing::Message()
                     << lists << " lists, seed " << seed << ", " << name_of(discipline));
        const Solution solution = solve(program, {.discipline = discipline});
        EXPECT_EQ(solution.execution.answer, answer);
        EXPECT_LE(solution.stats.restarts, limit);
        EXPECT_EQ(solution.stats.search_attempts, 0);
      }
    }
  }
}

// Each list is written only once the one before it has its final size.
TEST(Learning, OneRestartOrdersAChainOfExactCounts) {
  Program program = with_one_relation(500, {count(0)});
  for (uint32_t list = 1; list < 500; ++list) {
    program.statements.push_back(
        add({Guard::Test::kAtLeast, list, list == 499 ? 0U : 1U}, list - 1));
  }
  const Solution solution = solve(program);
  EXPECT_EQ(solution.execution.answer[0].size(), 1);
  EXPECT_EQ(solution.attempts(), 2);
}

TEST(Learning, ForeseenWritesOrderALayeredProgramInOneRestart) {
  Choices choices(0);
  auto [program, answer] = layered_program(choices, {.lists = 300, .reach = 5});
  EXPECT_GT(solve(program).attempts(), 2);
  program.foresees = true;
  const Solution solution = solve(program);
  EXPECT_EQ(solution.execution.answer, answer);
  EXPECT_EQ(solution.attempts(), 2);
}

TEST(Learning, BranchesThatOnlyAWrongCountTakesAreSeenThrough) {
  int missed = 0;
  for (uint64_t seed = 0; seed < 40; ++seed) {
    Choices choices(seed);
    const Program program = layered_program(choices, {.lists = 50, .backward_percent = 30}).program;
    missed += solve(program).failure ? 1 : 0;
  }
  EXPECT_LE(missed, 2);
}

TEST(Failure, TellsTheCycleInCausalOrder) {
  const Solution solution = solve(with_own_relations(2, {add(always(0), 1), add(always(1), 0)}));
  ASSERT_TRUE(solution.failure);
  EXPECT_EQ(solution.failure->reason, RunResult::kNoOrder);
  EXPECT_TRUE(solution.failure->is_cycle);
  ASSERT_EQ(solution.failure->steps.size(), 2);
  const ConflictStep& first = solution.failure->steps[0];
  const ConflictStep& last = solution.failure->steps[1];
  EXPECT_EQ(first.effect, Effect::kWrite);
  EXPECT_EQ(first.affected, last.frozen);
  EXPECT_EQ(last.effect, Effect::kLateWrite);
  EXPECT_EQ(last.affected, first.frozen);
  EXPECT_EQ(solution.failure->late_read, static_cast<Site>(first.frozen));
  EXPECT_LE(solution.attempts(), 4);
}

Program cycle_of_three() {
  return with_one_relation(3, {add(always(0), 1), add(always(1), 2), add(always(2), 0)});
}

TEST(Failure, IsProvedForACycleOfThreeInEightAttempts) {
  for (const Discipline discipline : kDisciplines) {
    const Solution solution = solve(cycle_of_three(), {.discipline = discipline});
    ASSERT_TRUE(solution.failure);
    EXPECT_EQ(solution.failure->reason, RunResult::kNoOrder);
    EXPECT_LE(solution.attempts(), 8);
  }
}

// Another order of the other lists might have taken a branch that breaks the cycle.
TEST(Failure, ComesAsSoonInALargeProgramButIsNoProof) {
  Program program = cycle_of_three();
  for (uint32_t list = 3; list < 100; ++list) {
    program.lists.emplace_back();
    program.statements.push_back(list % 2 == 0 ? add(always(list), list - 1) : count(list));
  }
  const Solution solution = solve(program);
  ASSERT_TRUE(solution.failure);
  EXPECT_EQ(solution.failure->reason, RunResult::kGaveUp);
  EXPECT_EQ(solution.failure->steps.size(), 3);
  EXPECT_LE(solution.attempts(), 8);
}

TEST(Failure, AtTheRestartLimitIsNoCycleAndStartsNoSearch) {
  const Solution solution = solve(tree(2, 1), {.max_restarts = 0});
  ASSERT_TRUE(solution.failure);
  EXPECT_EQ(solution.failure->reason, RunResult::kGaveUp);
  EXPECT_EQ(solution.stats.restarts + solution.stats.search_attempts, 0);
}

TEST(Search, SolvesWhatLearningMissesAndIsCountedApart) {
  const Program program = needing_search();
  SCOPED_TRACE(to_string(program));
  const Solution without = solve(program, {}, /*max_search_attempts=*/0);
  const Solution with = solve(program);
  EXPECT_TRUE(without.failure);
  EXPECT_TRUE(brute_force(program).contains(with.execution.answer));
  EXPECT_EQ(without.stats.search_attempts, 0);
}

TEST(Search, CopiesOfAConflictShareTheirAttempts) {
  const Solution solution = solve(side_by_side(needing_search(), 200));
  EXPECT_FALSE(solution.failure);
  EXPECT_GT(solution.stats.search_attempts, 0);
  EXPECT_LE(solution.attempts(), 40);
}

TEST(Failure, ComesSoonForAListThatFeedsItself) {
  Program program = tree(100, 2);
  program.lists.emplace_back();
  program.statements.push_back(add(unless_count(100, 1), 100));
  const Solution solution = solve(program);
  ASSERT_TRUE(solution.failure);
  EXPECT_EQ(solution.failure->steps.size(), 1);
  EXPECT_LE(solution.attempts(), 5);
}

TEST(Failure, ComesWithinAHundredAttemptsForALongCycle) {
  Program program = tree(300, 1);
  program.statements.push_back(add(always(0), 299));
  const Solution solution = solve(program);
  EXPECT_TRUE(solution.failure);
  EXPECT_LE(solution.attempts(), 100);
}

TEST(Search, KeepsToItsBound) {
  Program program = tree(30, 1);
  program.statements.push_back(add(always(0), 29));
  const Solution solution = solve(program, {}, /*max_search_attempts=*/5);
  EXPECT_TRUE(solution.failure);
  EXPECT_EQ(solution.stats.search_attempts, 5);
}

TEST(SuggestedPolicy, AvoidsTheRestarts) {
  Program program = with_own_relations(3, {count(0), add(always(1), 0), add(always(2), 1)});
  const Solution learned = solve(program);
  EXPECT_GT(learned.stats.restarts, 0);
  EXPECT_TRUE(learned.suggestion.needs_instance_order.empty());
  program.rules = learned.suggestion.rules;
  EXPECT_EQ(solve(program).stats.restarts, 0);
}

TEST(SuggestedPolicy, CoversAListThatItsUpperBoundCompleted) {
  Program program = with_own_relations(
      3, {count(0), add({Guard::Test::kHasMember, 1}, 0), add({Guard::Test::kIsEmpty, 2}, 1)});
  for (Relation& relation : program.relations) relation.upper = 1;
  program.rules = solve(program).suggestion.rules;
  EXPECT_EQ(solve(program).stats.restarts, 0);
}

TEST(SuggestedPolicy, SaysWhenOnlyAnOrderOfInstancesHelps) {
  const PolicySuggestion suggestion = solve(tree(7, 2)).suggestion;
  EXPECT_TRUE(suggestion.rules.empty());
  EXPECT_EQ(suggestion.needs_instance_order, std::vector{RelationId{0}});
}

TEST(RandomGraphs, PassEveryCheck) {
  std::map<Discipline, std::map<Verdict, int>> tallies;
  for (uint64_t seed = 0; seed < 600; ++seed) {
    Choices choices(seed);
    const Program program = random_program(choices, seed % 20 == 0 ? 20 : kMaxBruteForceLists);
    const Report report = check(program);
    ASSERT_FALSE(report.fault) << "seed " << seed << ": " << describe_fault(program);
    for (const auto& [discipline, verdict] : report.verdicts) ++tallies[discipline][verdict];
  }
  for (const Discipline discipline : kDisciplines) {
    SCOPED_TRACE(name_of(discipline));
    EXPECT_GT(tallies[discipline][Verdict::kSolved], 300);
    EXPECT_GT(tallies[discipline][Verdict::kRefuted], 100);
    EXPECT_EQ(tallies[discipline][Verdict::kMissed], 0);
  }
}

TEST(RandomCalls, GiveTheEventsOfTheOracle) {
  for (uint64_t seed = 0; seed < 300; ++seed) {
    ASSERT_EQ(compare_random_calls(seed), std::nullopt) << "seed " << seed;
  }
}

}  // namespace
}  // namespace floe::graphs
