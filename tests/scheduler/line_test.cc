// Discipline::kLine, rule by rule. The random graphs compare it with an oracle.
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "scheduler/scheduler.h"
#include "tests/scheduler/script.h"

namespace floe {
namespace {

FreezeOrderOptions line(const std::vector<PrecedenceRule>& rules = {}) {
  return {.precedence = precedence(rules), .discipline = Discipline::kLine};
}

void read(Script& s, VariableId list, uint64_t seniority = 0) {
  s.controls.wait_for(s.waiter(), list, {}, Seniority{seniority});
}

// A list with a gradual reader, which logs its end.
VariableId followed(Script& s, char letter, const ListSpec& spec = {}) {
  const VariableId list = s.scheduler.add_list(spec);
  s.controls.wait_for_end(s.logger(letter), list, {}, {});
  return list;
}

TEST(Line, ListsJoinWhenTheyMayBeComplete) {
  Script s(line());
  const VariableId bounded = s.awaited({.lower = 1});
  const VariableId sooner = s.awaited({.arrival = 2});
  s.scheduler.add_member(bounded, {});
  const VariableId later = s.awaited({.arrival = 1});
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{sooner, bounded, later}));
}

TEST(Line, APromiseCostsThePlaceOnlyIfItIsOpenAtTheTurn) {
  Script s(line());
  const VariableId missed = s.awaited();
  VariableId kept{};
  const VariableId keeper = s.awaited({}, [&] {
    s.scheduler.keep_promise(missed);
    s.scheduler.keep_promise(kept);
  });
  kept = s.awaited();
  const VariableId other = s.awaited();
  s.scheduler.promise(missed);
  s.scheduler.promise(kept);
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{keeper, kept, other, missed}));
}

TEST(Line, ThoseAsideRejoinInTheirOrderOnceItRunsOut) {
  Script s(line({{kB, kC}}));
  const VariableId first = s.scheduler.add_list({});
  const VariableId second = s.scheduler.add_list({});
  const VariableId cycle = s.awaited();
  s.scheduler.promise(cycle);
  const VariableId reader = s.awaited({}, [&] {
    read(s, second);
    read(s, first);
  });
  const VariableId ranked = s.awaited({.relation = kC});
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{reader, ranked, first, second, cycle}));
}

TEST(Line, OneThatRejoinedGoesBeforeANewList) {
  Script s(line());
  VariableId fresh{};
  const VariableId first = s.scheduler.add_list({});
  const VariableId second = s.scheduler.add_list({});
  const VariableId reader = s.awaited({}, [&] {
    s.scheduler.wait_for(s.waiter([&] { fresh = s.awaited(); }), first, {});
    read(s, second);
  });
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{reader, first, second, fresh}));
}

TEST(Line, AWaitCycleGoesByRankAndThenByTheOldestReadOfAnyKind) {
  Script s(line({{kB, kC}}));
  const VariableId unread = s.scheduler.add_list({.relation = kB});
  const VariableId ranked = s.scheduler.add_list({.relation = kC});
  const VariableId young = s.scheduler.add_list({});
  const VariableId old = s.scheduler.add_list({});
  for (const VariableId list : {unread, ranked, young, old}) s.scheduler.promise(list);
  read(s, ranked, 1);
  read(s, young, 5);
  read(s, old, 9);
  EXPECT_EQ(s.scheduler.find_wait_cycle(), young);
  s.controls.wait_for_end(s.waiter(), old, {}, Seniority{3});
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{old, young, ranked}));
}

TEST(Line, ASweepFreezesAllThatStandAsideAtOnceAndTheLastFirst) {
  Script s(line());
  const VariableId unread = s.scheduler.add_list({});
  followed(s, 's', {.lower = 1});  // It never joins.
  followed(s, 'a');
  followed(s, 'b');
  s.controls.wait_for_end(
      s.waiter([&] { EXPECT_EQ(s.scheduler.add_member(unread, {}), Write::kLate); }),
      s.scheduler.add_list({}), {}, {});
  EXPECT_EQ(s.run(), RunResult::kVoid);
  EXPECT_EQ(s.log, "bas");
  EXPECT_EQ(s.order.stats().late_writes, 1);
}

TEST(Line, EveryKindOfFreezeIsCountedAndShown) {
  Script s(line());
  s.scheduler.reserve_arrivals(1);
  const VariableId from_heap = s.awaited();
  const VariableId also_swept = followed(s, 'o');
  const VariableId never_in_line = followed(s, 'n', {.lower = 1});
  VariableId reserved{};
  const VariableId swept = s.scheduler.add_list({});
  s.controls.wait_for_end(s.waiter([&] { reserved = s.scheduler.add_reserved_list({}, 0); }), swept,
                          {}, {});
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{from_heap, swept, also_swept, reserved, never_in_line}));
  EXPECT_EQ(s.order.stats().freezes, 5);
}

TEST(Line, UnderRulesASweepFollowsTheTimeOfSteppingAside) {
  Script s(line({{kB, kC}}));
  followed(s, 'a', {.relation = kC});
  followed(s, 'b');
  s.awaited({.relation = kC}, [&] { followed(s, 'c'); });
  followed(s, 'd', {.relation = kC});
  s.run();
  EXPECT_EQ(s.log, "dcab");
}

TEST(Line, AListThatWasOutAtOneSweepIsTakenByTheNext) {
  Script s(line());
  const VariableId out = followed(s, 'o');
  s.scheduler.promise(out);
  s.controls.demand(out, {}, {});
  s.awaited({}, [&] { s.controls.end_demands(out); });
  s.controls.wait_for_end(s.waiter([&] {
    followed(s, 'a');
    s.scheduler.keep_promise(out);
  }),
                          s.scheduler.add_list({}), {}, {});
  s.run();
  EXPECT_EQ(s.log, "oa");
}

TEST(Line, RunsOutBeforeTheHostIsIdle) {
  Script s(line());
  const VariableId aside = s.scheduler.add_list({});
  VariableId fresh{};
  s.idle = [&] {
    if (!s.frozen.empty()) return;
    fresh = s.awaited();
    read(s, aside);
    s.scheduler.schedule(s.waiter());
  };
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{fresh, aside}));
}

TEST(Line, AppliesNeitherUnderAShuffleNorAfterARestart) {
  const auto order_under = [](Discipline discipline) {
    Script s({.shuffle_seed = 1, .discipline = discipline});
    for (uint64_t identity = 0; identity < 20; ++identity) {
      s.scheduler.promise(s.awaited({.identity = identity}));
    }
    s.run();
    return s.frozen;
  };
  EXPECT_EQ(order_under(Discipline::kLine), order_under(Discipline::kArrival));

  Script s(line());
  const VariableId late = s.awaited({}, [&] { s.scheduler.add_member(late, {}); });
  s.run();
  ASSERT_TRUE(s.order.retry(s.scheduler));
  Scheduler again(s.order);
  const VariableId later = again.add_list({.arrival = 2, .identity = 1});
  const VariableId sooner = again.add_list({.arrival = 1, .identity = 2});
  for (const VariableId list : {later, sooner}) Controls(again).demand(list, {}, {});
  EXPECT_EQ(again.find_wait_cycle(), sooner);
}

TEST(ReservedList, HasStoodInLineUnlessItHasALowerBound) {
  Script s(line());
  s.scheduler.reserve_arrivals(3);
  const VariableId plain = s.awaited();
  const VariableId second = s.scheduler.add_reserved_list({.arrival = 2}, 0);
  const VariableId first = s.scheduler.add_reserved_list({.arrival = 1}, 5);
  const VariableId bounded = s.scheduler.add_reserved_list({.lower = 1, .arrival = 0}, 1);
  for (const VariableId list : {bounded, second, first}) read(s, list);
  s.run();
  EXPECT_EQ(s.frozen, (std::vector{first, second, plain, bounded}));
}

TEST(ReservedList, IsCompleteIfItIsFullOrWasSwept) {
  Script s(line());
  s.scheduler.reserve_arrivals(2);
  EXPECT_TRUE(s.scheduler.is_complete(s.scheduler.add_reserved_list({.upper = 1}, 1)));
  s.controls.wait_for_end(s.waiter([&] {
    s.scheduler.add_member(s.scheduler.add_reserved_list({.arrival = 1}, 0), {});
  }),
                          s.scheduler.add_list({}), {}, {});
  s.run();
  EXPECT_EQ(s.order.stats().late_writes, 1);
}

// Each list is passed unread, then wanted, and so recalled or a wait cycle, one at a time.
TEST(LineCosts, HeapOperationsAreLinear) {
  for (const bool has_rules : {false, true}) {
    for (const uint64_t n : {256, 16384}) {
      SCOPED_TRACE(testing::Message() << n << (has_rules ? " under rules" : ""));
      Script s(has_rules ? line({{kB, kA}}) : line());
      std::vector<VariableId> lists(n);
      for (uint64_t index = 0; index < n; ++index) {
        lists[index] = s.scheduler.add_list({});
        if (index % 2 == 0) s.scheduler.promise(lists[index]);
      }
      const WaiterId reader = s.waiter([&] {
        if (lists.empty()) return;
        s.scheduler.wait_for(reader, lists.back(), {});
        lists.pop_back();
      });
      s.scheduler.schedule(reader);
      ASSERT_EQ(s.run(), RunResult::kFinished);
      const SchedulerStats& stats = s.order.stats();
      EXPECT_EQ(stats.freezes, n);
      EXPECT_EQ(stats.wait_cycles, n / 2);
      EXPECT_GE(stats.heap_operations, n);
      EXPECT_LE(stats.heap_operations, 3 * n);  // Enter, rejoin, leave.
    }
  }
}

TEST(LineCosts, ARecallOfManyIsLinearAndUnwantedListsAreFree) {
  for (const uint64_t n : {256, 16384}) {
    SCOPED_TRACE(n);
    Script s(line());
    std::vector<VariableId> lists(4 * n);
    for (VariableId& list : lists) list = s.scheduler.add_list({});
    s.awaited({}, [&] {
      for (uint64_t index = n; index-- > 0;) read(s, lists[4 * index]);
    });
    ASSERT_EQ(s.run(), RunResult::kFinished);
    const SchedulerStats& stats = s.order.stats();
    EXPECT_EQ(stats.freezes, n + 1);
    EXPECT_GE(stats.heap_operations, n);
    EXPECT_LE(stats.heap_operations, 3 * (n + 1));
    EXPECT_GE(stats.comparisons, n - 1);
    EXPECT_LE(stats.comparisons, 2 * stats.heap_operations * std::bit_width(n));
  }
}

}  // namespace
}  // namespace floe
