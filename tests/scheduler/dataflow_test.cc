#include "scheduler/dataflow.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace floe::dataflow {
namespace {

// Once `source` is complete with one member, `target` gains one.
void pass_on(const List<int>& source, const List<int>& target) {
  source.then([=](std::span<const int> all) {
    if (all.size() == 1) target.add(1, Site{7});
  });
}

TEST(Dataflow, ACellKeepsItsFirstValueAndAnEmptyOneStalls) {
  int seen = 0;
  const Outcome outcome = run([&](Flow& flow) {
    const Cell<int> cell(flow);
    cell.then([&](int value) { seen = value; });
    EXPECT_TRUE(cell.set(1));
    EXPECT_FALSE(cell.set(2));
    Cell<int>(flow).then([](int) { FAIL(); }, Site{7});
  });
  EXPECT_EQ(seen, 1);
  EXPECT_FALSE(outcome.succeeded());
  EXPECT_EQ(outcome.stalled, std::vector{Site{7}});
}

TEST(Dataflow, AListCanFeedItselfGradually) {
  size_t size = 0;
  const Outcome outcome = run([&](Flow& flow) {
    const List<int> list(flow);
    list.then([&](std::span<const int> all) { size = all.size(); });
    list.each([=](int member) {
      if (member < 100) list.add(member + 1);
    });
    list.add(1);
  });
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(size, 100);
}

TEST(Dataflow, ALongCopyChainNeedsNoStack) {
  int arrived = 0;
  run([&](Flow& flow) {
    List<int> last(flow);
    last.each([&](int member) { arrived = member; });
    for (int link = 0; link < 50'000; ++link) {
      const List<int> source(flow);
      source.each([last](int member) { last.add(member); });
      last = source;
    }
    last.add(42);
  });
  EXPECT_EQ(arrived, 42);
}

TEST(Dataflow, EffectsComeOnlyFromAnAttemptWithoutALateWrite) {
  std::vector<size_t> sizes;
  const auto program = [&](Flow& flow) {
    const List<int> target(flow);
    target.then([&](std::span<const int> all) {
      flow.finally([&sizes, all] { sizes.push_back(all.size()); });
    });
    List<int>(flow).then([=](std::span<const int>) { target.add(1); });
  };
  EXPECT_FALSE(run(program, {.max_restarts = 0}).succeeded());
  EXPECT_TRUE(sizes.empty());
  EXPECT_EQ(run(program).stats.restarts, 1);
  EXPECT_EQ(sizes, std::vector<size_t>{1});
}

TEST(Dataflow, ListsWithoutAnIdentityAreToldApart) {
  const Outcome outcome = run([](Flow& flow) {
    const List<int> last(flow, {.upper = 9});
    const List<int> middle(flow, {.upper = 9});
    const List<int> first(flow, {.upper = 9});
    first.add(1);
    last.then([](auto) {});
    pass_on(middle, last);
    pass_on(first, middle);
  });
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(outcome.stats.search_attempts, 0);
}

TEST(Dataflow, AClosedListNeedsNoFreezeAndRefusesMembers) {
  size_t size = 0;
  const Outcome outcome = run([&](Flow& flow) {
    const List<int> list(flow);
    list.then([&](std::span<const int> all) { size = all.size(); });
    list.add(1);
    list.close();
    EXPECT_EQ(list.add(2), Write::kRefused);
  });
  EXPECT_EQ(size, 1);
  EXPECT_EQ(outcome.stats.freezes, 0);
}

TEST(Dataflow, AShortListOrAStallIsNoSuccess) {
  std::string effects;
  const auto with = [&](int members, bool stalls) {
    effects.clear();
    return run([&](Flow& flow) {
      const List<int> list(flow, {.lower = 2, .identity = 5});
      for (int member = 0; member < members; ++member) list.add(member);
      if (stalls) Cell<int>(flow).then([](int) {});
      flow.on_success([&] { effects += "success "; });
      flow.finally([&] { effects += "finally"; });
    });
  };
  EXPECT_TRUE(with(2, false).succeeded());
  EXPECT_EQ(effects, "success finally");
  EXPECT_FALSE(with(2, true).succeeded());
  EXPECT_EQ(effects, "finally");

  const Outcome outcome = with(1, false);
  EXPECT_EQ(effects, "finally");
  EXPECT_EQ(outcome.result, RunResult::kShortList);
  ASSERT_EQ(outcome.short_lists.size(), 1);
  EXPECT_EQ(outcome.short_lists[0].list, 5);
  EXPECT_EQ(outcome.short_lists[0].members, 1);
}

TEST(Dataflow, AnObserverSeesEveryAttemptAndARestartHasItsCause) {
  struct Freezes final : Observer {
    void on_freeze(const FreezeEvent& event) override { lists.push_back(event.identity); }
    std::vector<Identity> lists;
  } freezes;
  std::vector<std::optional<LateWrite>> causes;
  run(
      [&](Flow& flow) {
        causes.push_back(flow.restart_cause());
        const List<int> target(flow, {.identity = 1});
        const List<int> source(flow, {.identity = 2});
        source.add(1);
        target.then([](auto) {}, Site{3});
        pass_on(source, target);
      },
      {}, freezes);
  EXPECT_EQ(freezes.lists, (std::vector<Identity>{1, 2, 2, 1}));
  ASSERT_EQ(causes.size(), 2);
  EXPECT_FALSE(causes[0]);
  const LateWrite cause = causes[1].value_or(LateWrite{});
  EXPECT_EQ(cause.list, 1);
  EXPECT_EQ(cause.read, Site{3});
  EXPECT_EQ(cause.write, Site{7});
}

TEST(Dataflow, AFailureNamesItsLists) {
  Identity culprit = 0;
  const Outcome outcome = run([&](Flow& flow) {
    List<int>(flow).then([](auto) {});
    const List<int> list(flow);
    culprit = list.identity();
    list.add(1);
    pass_on(list, list);
  });
  ASSERT_TRUE(outcome.failure);
  EXPECT_EQ(outcome.failure->late_list, culprit);
  EXPECT_EQ(outcome.failure->steps.back().frozen_list, culprit);
  EXPECT_EQ(outcome.failure->steps.back().affected_list, culprit);
}

}  // namespace
}  // namespace floe::dataflow
