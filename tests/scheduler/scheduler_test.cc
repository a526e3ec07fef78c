#include "scheduler/scheduler.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "tests/scheduler/script.h"

namespace floe {
namespace {

TEST(Waiters, RunFirstInFirstOutAndOnce) {
  Script s;
  const WaiterId a = s.logger('a');
  s.scheduler.schedule(s.logger('b'));
  s.scheduler.schedule(a);
  s.scheduler.schedule(a);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "ba");
}

TEST(Waiters, WaitForAllTheirVariables) {
  Script s;
  const VariableId x = s.scheduler.add_variable();
  const VariableId y = s.scheduler.add_variable();
  const WaiterId reader = s.logger('r');
  s.scheduler.wait_for(reader, x, Site{1});
  s.scheduler.wait_for(reader, y, Site{2});
  s.scheduler.set(x);
  EXPECT_EQ(s.run(), RunResult::kStalled);
  EXPECT_EQ(s.scheduler.stall(), (std::vector<StalledRead>{{reader, y, Site{2}}}));
  s.scheduler.set(y);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "r");
}

TEST(Waiters, StopEndsTheAttempt) {
  Script s;
  s.awaited();
  s.scheduler.schedule(s.waiter([&] { s.scheduler.stop(); }));
  s.scheduler.schedule(s.logger('x'));
  EXPECT_EQ(s.run(), RunResult::kStopped);
  EXPECT_EQ(s.log, "");
  EXPECT_TRUE(s.frozen.empty());
}

TEST(Waiters, RunAtTheirLastUnblockAndDoNotStallOnIt) {
  Script s;
  const WaiterId waiter = s.logger('a');
  s.controls.block(waiter);
  s.controls.block(waiter);
  s.controls.unblock(waiter);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "");
  s.controls.unblock(waiter);
  s.run();
  EXPECT_EQ(s.log, "a");
}

TEST(Waiters, CountAnyNumberOfReadsAndBlocks) {
  constexpr int kWaits = 70'000;
  Script s;
  const WaiterId waiter = s.logger('a');
  std::vector<VariableId> variables;
  for (int count = 0; count < kWaits; ++count) {
    s.controls.block(waiter);
    s.scheduler.wait_for(waiter, variables.emplace_back(s.scheduler.add_variable()), {});
  }
  for (int count = 0; count < kWaits; ++count) s.controls.unblock(waiter);
  EXPECT_THROW(s.controls.unblock(waiter), std::logic_error);
  for (const VariableId variable : variables) {
    ASSERT_EQ(s.controls.queued(), 0);
    s.scheduler.set(variable);
  }
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "a");
}

TEST(Idle, ComesAfterAllFreezesAndEndsTheAttemptUnlessItQueuesAWaiter) {
  Script s;
  s.awaited({}, [&] { s.log += 'r'; });
  s.controls.wait_for_end(s.logger('e'), s.scheduler.add_list({}), {}, {});
  s.idle = [&] {
    s.log += 'i';
    if (s.log.size() == 3) s.scheduler.schedule(s.logger('w'));
  };
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "reiwi");
}

TEST(Pause, ReturnsAtTheWaitersTurn) {
  Script s;
  s.awaited({}, [&] { s.log += 'a'; });
  const VariableId list = s.awaited({}, [&] { s.log += 'b'; });
  s.awaited({}, [&] { s.log += 'c'; });
  const WaiterId waiter = s.waiter([&] {
    s.scheduler.wait_for(waiter, list, {});
    s.scheduler.schedule(s.waiter([&] { s.log += s.scheduler.is_paused() ? '!' : '?'; }));
    EXPECT_TRUE(s.scheduler.pause());
    s.log += s.scheduler.is_paused() ? '?' : 'p';
  });
  s.scheduler.schedule(waiter);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "!abpc");
}

TEST(Pause, EndsForAWaiterThatThenRunsFirst) {
  Script s;
  const VariableId list = s.awaited({}, [&] { s.log += 'l'; });
  const WaiterId waiter = s.waiter([&] {
    if (s.scheduler.is_complete(list)) {
      s.log += 'w';
      return;
    }
    s.scheduler.wait_for(waiter, list, {});
    s.scheduler.schedule(s.waiter([&] {
      s.log += s.scheduler.is_paused() ? '!' : 'a';
      if (s.scheduler.is_paused()) s.scheduler.end_pause();
    }));
    s.scheduler.schedule(s.waiter([&] { s.log += 'b'; }));
    s.log += s.scheduler.pause() ? 'y' : 'n';
  });
  s.scheduler.schedule(waiter);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "!nablw");
}

TEST(Pause, FailsAtAStallOrAStop) {
  for (const RunResult result : {RunResult::kStalled, RunResult::kStopped}) {
    Script s;
    if (result == RunResult::kStopped) s.awaited({}, [&] { s.scheduler.stop(); });
    const WaiterId waiter = s.waiter([&] {
      s.scheduler.wait_for(waiter, s.scheduler.add_variable(), {});
      s.log += s.scheduler.pause() ? 'y' : 'n';
    });
    s.scheduler.schedule(waiter);
    EXPECT_EQ(s.run(), result);
    EXPECT_EQ(s.log, "n");
  }
}

TEST(Lists, UpperBoundCompletesWithoutAFreeze) {
  Script s;
  const VariableId list = s.awaited({.upper = 1});
  EXPECT_EQ(s.scheduler.add_member(list, {}), Write::kTimely);
  EXPECT_TRUE(s.scheduler.is_complete(list));
  EXPECT_EQ(s.scheduler.add_member(list, {}), Write::kRefused);
  EXPECT_EQ(s.run(), RunResult::kLostValue);
  EXPECT_TRUE(s.frozen.empty());
}

TEST(Lists, AWriteIsLateAfterAFreezeButRefusedAfterAClose) {
  Script s;
  const VariableId closed = s.awaited();
  const VariableId frozen = s.awaited();
  s.scheduler.close(closed);
  s.run();
  EXPECT_EQ(s.scheduler.add_member(closed, {}), Write::kRefused);
  EXPECT_EQ(s.scheduler.add_member(frozen, {}), Write::kLate);
  EXPECT_EQ(s.order.stats().late_writes, 1);
}

TEST(Lists, BelowTheLowerBoundIsAStall) {
  Script s;
  const VariableId list = s.awaited({.lower = 1});
  EXPECT_EQ(s.scheduler.find_wait_cycle(), std::nullopt);
  EXPECT_EQ(s.run(), RunResult::kStalled);
  EXPECT_EQ(s.scheduler.stall().at(0).variable, list);
}

TEST(Lists, UnreadOnesAreClosedAtTheEndWhateverTheirPromises) {
  Script s;
  const VariableId list = s.scheduler.add_list({});
  s.scheduler.promise(list);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_TRUE(s.scheduler.is_complete(list));
  EXPECT_EQ(s.order.stats().heap_operations, 0);
}

TEST(Lists, AGradualReadMakesNoCandidate) {
  Script s;
  const VariableId list = s.scheduler.add_list({});
  s.scheduler.wait_for_member(s.logger('a'), list, {});
  EXPECT_EQ(s.scheduler.find_wait_cycle(), std::nullopt);
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_EQ(s.log, "a");
}

TEST(Lists, AWaitForTheEndMakesNoCandidateButADemandDoes) {
  Script s;
  const VariableId list = s.scheduler.add_list({});
  s.controls.wait_for_end(s.logger('e'), list, {}, {});
  EXPECT_EQ(s.scheduler.find_wait_cycle(), std::nullopt);
  s.controls.demand(list, {}, {});
  s.scheduler.add_member(list, {});
  EXPECT_EQ(s.scheduler.find_wait_cycle(), list);
  s.controls.end_demands(list);
  EXPECT_EQ(s.scheduler.find_wait_cycle(), std::nullopt);
  EXPECT_FALSE(s.controls.has_frozen());
  EXPECT_EQ(s.run(), RunResult::kFinished);
  EXPECT_TRUE(s.controls.has_frozen());
  EXPECT_EQ(s.log, "e");
}

TEST(FreezeOrderOfKeys, IsTierThenRankThenArrival) {
  Script s({.precedence = precedence({{kB, kA}})});
  const VariableId promised = s.awaited({.relation = kC});
  const VariableId then = s.awaited({.relation = kA});
  const VariableId first = s.scheduler.add_list({.relation = kB});  // A rule needs no reader.
  const VariableId later = s.awaited({.relation = kC, .arrival = 2});
  const VariableId sooner = s.awaited({.relation = kC, .arrival = 1});
  s.scheduler.promise(promised);
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{sooner, later, first, then, promised}));
  EXPECT_EQ(s.order.stats().wait_cycles, 1);
}

TEST(FreezeOrderOfKeys, ShuffleRepeatsForASeedAndDiffersBetweenSeeds) {
  const auto order_under = [](uint64_t seed) {
    Script s({.shuffle_seed = seed});
    for (uint64_t identity = 0; identity < 20; ++identity) s.awaited({.identity = identity});
    s.run();
    return s.frozen;
  };
  EXPECT_EQ(order_under(1), order_under(1));
  EXPECT_NE(order_under(1), order_under(2));
}

TEST(FindWaitCycle, FollowsPromisesAndDoesNoWork) {
  Script s;
  const VariableId a = s.awaited();
  const VariableId b = s.awaited();
  s.scheduler.promise(a);
  s.scheduler.promise(a);
  s.scheduler.keep_promise(a);
  EXPECT_EQ(s.scheduler.find_wait_cycle(), b);
  s.scheduler.keep_promise(a);
  const SchedulerStats before = s.order.stats();
  EXPECT_EQ(s.scheduler.find_wait_cycle(), a);
  EXPECT_EQ(s.order.stats(), before);
}

TEST(FindWaitCycle, EachFreezeCostsLogarithmicWork) {
  for (const uint64_t n : {256, 16384}) {
    SCOPED_TRACE(n);
    Script s;
    for (uint64_t index = 0; index < n; ++index) {
      s.scheduler.promise(s.awaited({.arrival = derive_identity(0, index)}));
    }
    ASSERT_EQ(s.run(), RunResult::kFinished);
    const SchedulerStats& stats = s.order.stats();
    EXPECT_EQ(stats.wait_cycles, n);
    EXPECT_EQ(stats.waiter_runs, n);
    EXPECT_EQ(stats.heap_operations, 3 * n);  // Enter, change tier, leave.
    EXPECT_GE(stats.comparisons, n - 1);
    EXPECT_LE(stats.comparisons, 2 * stats.heap_operations * std::bit_width(n));
  }
}

// Each new list goes on top, which makes a pairing heap one long path.
TEST(FindWaitCycle, ADeepHeapIsFreedWithoutRecursion) {
  Script s;
  VariableId last{};
  for (uint64_t arrival = 200'000; arrival > 0; --arrival) {
    last = s.scheduler.add_list({.arrival = arrival});
    s.scheduler.wait_for(s.scheduler.add_waiter(), last, {});
  }
  EXPECT_EQ(s.scheduler.find_wait_cycle(), last);
}

TEST(Memory, AListWithAReaderCostsUnder200Bytes) {
  constexpr size_t kLists = 1 << 14;
  Script s;
  for (size_t count = 0; count < kLists; ++count) s.awaited();
  EXPECT_GT(s.controls.memory_bytes(), 50 * kLists);
  EXPECT_LT(s.controls.memory_bytes(), 200 * kLists);
}

TEST(PrecedenceRules, BecomeRanks) {
  const Precedence ranks = precedence({{kC, kA}, {kA, kB}, {kC, kA}});
  EXPECT_EQ(ranks.rank(RelationId{9}), 0);
  EXPECT_LT(0, ranks.rank(kC));
  EXPECT_LT(ranks.rank(kC), ranks.rank(kA));
  EXPECT_LT(ranks.rank(kA), ranks.rank(kB));
  EXPECT_FALSE(ranks.precedes_another(kB));
}

TEST(PrecedenceRules, AContradictionShowsItsCycle) {
  const auto cycle_of = [](const std::vector<PrecedenceRule>& rules) {
    return std::get<PrecedenceCycle>(Precedence::from_rules(rules)).rules;
  };
  EXPECT_EQ(cycle_of({{RelationId{3}, kA}, {kA, kB}, {kC, kA}, {kB, kC}}),
            (std::vector<size_t>{1, 3, 2}));
  EXPECT_EQ(cycle_of({{kA, kA}}), std::vector<size_t>{0});
}

}  // namespace
}  // namespace floe
