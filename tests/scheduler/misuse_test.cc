// Slips that a new host makes. None may end in a success, and no check rests on an assertion.
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "scheduler/controls.h"
#include "scheduler/dataflow.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/script.h"

namespace floe {
namespace {

using dataflow::Cell;
using dataflow::Flow;
using dataflow::List;
using dataflow::Outcome;

testing::AssertionResult is_refused(const std::string& reason, const std::function<void()>& call) {
  try {
    call();
  } catch (const std::logic_error& error) {
    if (std::string(error.what()).find(reason) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << error.what();
  }
  return testing::AssertionFailure() << "it was accepted";
}

void require_member(std::span<const int> members) {
  if (members.empty()) throw std::runtime_error("the least of no members");
}

TEST(Exception, InAVoidAttemptDoesNotEndTheRun) {
  const Outcome outcome = dataflow::run([](Flow& flow) {
    const List<int> target(flow);
    target.then(require_member);
    List<int>(flow).then([=](auto) { target.add(7); });
  });
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(outcome.stats.restarts, 1);
}

TEST(Exception, InAValidAttemptPassesThroughAndNoEffectRuns) {
  const auto program = [](Flow& flow) {
    flow.finally([] { FAIL(); });
    List<int>(flow).then(require_member);
    List<int>(flow).then([](auto) { throw 2; });
  };
  EXPECT_THROW(dataflow::run(program), std::runtime_error);
}

TEST(Exception, PassesAtOnceBeforeAFreezeOrOnRequest) {
  for (const bool has_frozen : {false, true}) {
    Script s({.defers_exceptions = !has_frozen});
    const WaiterId thrower = s.waiter([] { require_member({}); });
    has_frozen ? s.scheduler.wait_for(thrower, s.scheduler.add_list({}), {})
               : s.scheduler.schedule(thrower);
    s.awaited({}, [&] { s.log += 'x'; });
    EXPECT_THROW(s.run(), std::runtime_error);
    EXPECT_EQ(s.log, "");
    EXPECT_FALSE(s.order.retry(s.scheduler));
    EXPECT_TRUE(s.order.failure());
  }
}

TEST(LostValue, IsNoSuccessAndHasItsSite) {
  const Outcome outcome = dataflow::run([](Flow& flow) {
    const List<int> full(flow, {.upper = 1});
    full.add(1);
    full.add(2, Site{1});
    const List<int> closed(flow);
    closed.close();
    closed.add(1, Site{2});
    const Cell<std::string> cell(flow);
    cell.set("a");
    cell.set("a", Site{9});
    cell.set("b", Site{3});
    flow.on_success([] { FAIL(); });
  });
  EXPECT_EQ(outcome.result, RunResult::kLostValue);
  EXPECT_EQ(outcome.lost_values, (std::vector{Site{1}, Site{2}, Site{3}}));
}

TEST(LostValue, InAVoidAttemptDoesNotCount) {
  const Outcome outcome = dataflow::run([](Flow& flow) {
    const List<int> target(flow);
    const Cell<size_t> size(flow);
    size.set(1);
    target.then([=](auto members) { size.set(members.size()); });
    List<int>(flow).then([=](auto) { target.add(7); });
  });
  EXPECT_TRUE(outcome.succeeded());
}

TEST(WrongCall, OnTheWrongKindOfVariableIsRefused) {
  Script s;
  const VariableId list = s.awaited();
  const VariableId variable = s.scheduler.add_variable();
  EXPECT_TRUE(is_refused("set() of a list", [&] { s.scheduler.set(list); }));
  EXPECT_TRUE(is_refused("needs a list", [&] { s.scheduler.add_member(variable, {}); }));
  EXPECT_TRUE(is_refused("not given out", [&] { s.scheduler.close(VariableId{2}); }));
  EXPECT_FALSE(s.scheduler.is_complete(list));
}

TEST(WrongCall, ASpareReleaseIsRefused) {
  Script s;
  const VariableId list = s.scheduler.add_list({});
  const WaiterId reader = s.logger('r');
  s.scheduler.wait_for(reader, s.scheduler.add_variable(), {});
  EXPECT_TRUE(is_refused("keep_promise()", [&] { s.scheduler.keep_promise(list); }));
  EXPECT_TRUE(is_refused("end_foreseen()", [&] { s.scheduler.end_foreseen(list); }));
  EXPECT_TRUE(is_refused("unblock()", [&] { s.controls.unblock(reader); }));
  EXPECT_EQ(s.run(), RunResult::kStalled);
  EXPECT_EQ(s.log, "");
}

TEST(WrongCall, AGradualReadOfACompleteListIsRefused) {
  Script s;
  const VariableId list = s.scheduler.add_list({});
  s.scheduler.close(list);
  EXPECT_TRUE(
      is_refused("complete list", [&] { s.scheduler.wait_for_member(s.waiter(), list, {}); }));
}

TEST(WrongCall, AnAttemptIsJudgedOnceAndByItsOwnOrder) {
  Script s;
  s.run();
  EXPECT_TRUE(is_refused("another", [&] { static_cast<void>(FreezeOrder().retry(s.scheduler)); }));
  EXPECT_FALSE(s.order.retry(s.scheduler));
  EXPECT_TRUE(is_refused("second", [&] { static_cast<void>(s.order.retry(s.scheduler)); }));
  EXPECT_TRUE(is_refused("is over", [&] { s.run(); }));
}

TEST(WrongCall, WorkThatComesAfterTheRunIsNoSuccess) {
  const std::vector<std::function<void(Script&)>> slips = {
      [](Script& s) { s.scheduler.add_member(VariableId{0}, {}); },
      [](Script& s) { s.scheduler.add_member(VariableId{1}, {}); },
      [](Script& s) { s.scheduler.schedule(s.waiter()); },
      [](Script& s) { s.scheduler.wait_for(s.waiter(), s.scheduler.add_variable(), {}); },
      [](Script& s) { s.scheduler.wait_for_member(s.waiter(), s.scheduler.add_list({}), {}); },
  };
  for (const auto& slip : slips) {
    Script s;
    s.scheduler.add_list({});
    s.awaited();
    EXPECT_EQ(s.run(), RunResult::kFinished);
    slip(s);
    EXPECT_TRUE(is_refused("after run()", [&] { static_cast<void>(s.order.retry(s.scheduler)); }));
  }
}

TEST(WrongCall, AHashForARelationIsRefused) {
  Script s;
  for (const RelationId relation : {RelationId{1U << 24}, RelationId{UINT32_MAX}}) {
    EXPECT_TRUE(is_refused("RelationId", [&] { s.scheduler.add_list({.relation = relation}); }));
    EXPECT_TRUE(is_refused("RelationId", [&] { precedence({{relation, kA}}); }));
    EXPECT_TRUE(is_refused("RelationId", [&] { precedence({{kA, relation}}); }));
  }
  EXPECT_EQ(s.scheduler.add_variable(), VariableId{0});
}

TEST(Idle, AReadThatQueuesNothingIsStillServed) {
  for (const Discipline discipline : {Discipline::kArrival, Discipline::kLine}) {
    for (const auto read : {&Scheduler::wait_for, &Scheduler::wait_for_member}) {
      Script s({.discipline = discipline});
      const VariableId list = s.scheduler.add_list({});
      s.idle = [&] {
        if (s.log.empty()) (s.scheduler.*read)(s.logger('r'), list, {});
      };
      EXPECT_EQ(s.run(), RunResult::kFinished);
      EXPECT_EQ(s.log, "r");
      EXPECT_EQ(s.frozen, std::vector{list});
    }
  }
}

TEST(Effect, CannotWriteReadOrSpawn) {
  const Outcome outcome = dataflow::run([](Flow& flow) {
    const List<int> list(flow);
    const Cell<int> cell(flow);
    flow.on_success([&flow, list, cell] {
      EXPECT_TRUE(is_refused("is over", [&] { list.add(1); }));
      EXPECT_TRUE(is_refused("is over", [&] { list.then([](auto) {}); }));
      EXPECT_TRUE(is_refused("is over", [&] { list.each([](int) {}); }));
      EXPECT_TRUE(is_refused("is over", [&] { cell.set(1); }));
      EXPECT_TRUE(is_refused("is over", [&] { cell.then([](int) {}); }));
      EXPECT_TRUE(is_refused("is over", [&] { flow.spawn([] {}); }));
    });
  });
  EXPECT_TRUE(outcome.succeeded());
}

TEST(Effect, ThatAnotherAddsRunsLast) {
  std::string log;
  dataflow::run([&](Flow& flow) {
    flow.on_success([&] { flow.finally([&] { log += 'b'; }); });
    flow.on_success([&] { log += 'a'; });
  });
  EXPECT_EQ(log, "ab");
}

void restart_once(Flow& flow) {
  const List<int> target(flow);
  target.then([](auto) {});
  List<int>(flow).then([=](auto) { target.add(7); });
}

TEST(Handle, OfAnAttemptThatHasEndedIsRefused) {
  std::optional<List<int>> list;
  std::optional<Cell<int>> cell;
  const Outcome outcome = dataflow::run([&](Flow& flow) {
    restart_once(flow);
    if (list) {
      EXPECT_TRUE(is_refused("has ended", [&] { list->add(1); }));
    }
    list.emplace(flow);
    cell.emplace(flow);
  });
  EXPECT_EQ(outcome.stats.restarts, 1);
  EXPECT_TRUE(is_refused("has ended", [&] { list->close(); }));
  EXPECT_TRUE(is_refused("has ended", [&] { cell->set(1); }));
}

TEST(Handle, ServesTheDestructorsOfItsAttempt) {
  int kept = 0;
  const Outcome outcome = dataflow::run([&](Flow& flow) {
    restart_once(flow);
    const List<int> list(flow);
    const auto promise = [&] {
      list.promise();
      return std::shared_ptr<void>(nullptr, [&kept, list](void*) {
        list.keep_promise();
        ++kept;
      });
    };
    flow.make<std::shared_ptr<void>>(promise());
    flow.spawn([held = promise()] {});
  });
  EXPECT_TRUE(outcome.succeeded());
  EXPECT_EQ(kept, 4);
}

TEST(Handle, GivesEachMemberOfAListOfBool) {
  std::vector<bool> seen;
  dataflow::run([&](Flow& flow) {
    const List<bool> list(flow);
    list.each([&](bool member) { seen.push_back(member); });
    list.add(true);
    list.add(false);
  });
  EXPECT_EQ(seen, (std::vector{true, false}));
}

TEST(Result, OfAnAttemptThatIsStoppedAfterItsRunIsAFailure) {
  Script s;
  s.run();
  s.scheduler.stop();
  EXPECT_FALSE(s.order.retry(s.scheduler));
  ASSERT_TRUE(s.order.failure());
  EXPECT_EQ(s.order.failure()->reason, RunResult::kStopped);
}

TEST(Result, OfAnAttemptWithALateWriteIsVoid) {
  Script s;
  const VariableId list = s.awaited({}, [&] { s.scheduler.add_member(list, {}); });
  EXPECT_EQ(s.run(), RunResult::kVoid);
}

TEST(Result, OfAStoppedAttemptIsAFailure) {
  Script s;
  s.awaited({}, [&] { s.scheduler.stop(); });
  EXPECT_EQ(s.run(), RunResult::kStopped);
  EXPECT_FALSE(s.order.retry(s.scheduler));
  ASSERT_TRUE(s.order.failure());
  EXPECT_EQ(s.order.failure()->reason, RunResult::kStopped);
}

TEST(Result, OfAnAttemptThatNeverRanIsAFailure) {
  FreezeOrder order;
  EXPECT_EQ(solve(order, [](Scheduler& scheduler) { scheduler.add_list({}); }),
            RunResult::kStopped);
}

TEST(SharedIdentity, CostsNoAttempt) {
  const auto chain = [](bool is_shared) {
    return dataflow::run([=](Flow& flow) {
      std::vector<List<int>> lists;
      for (Identity number = 1; number <= 60; ++number) {
        lists.emplace_back(flow, ListSpec{.identity = is_shared ? 1 : number});
      }
      lists[1].then([](auto) {});  // The first takes no part, but is a namesake all the same.
      for (size_t index = 2; index < lists.size(); ++index) {
        lists[index].then([before = lists[index - 1]](auto) { before.add(1); });
      }
    });
  };
  EXPECT_TRUE(chain(true).succeeded());
  EXPECT_EQ(chain(true).stats, chain(false).stats);
}

TEST(Choice, IsReportedOnlyIfAnotherListCouldHaveGoneFirst) {
  const auto unless_empty = [](bool is_mutual) {
    return dataflow::run([=](Flow& flow) {
      const List<int> p(flow);
      const List<int> q(flow);
      p.then(
          [=](auto members) {
            if (members.empty() && is_mutual) q.add(1);
          },
          Site{1});
      q.then(
          [=](auto members) {
            if (members.empty()) p.add(1);
          },
          Site{2});
    });
  };
  const Outcome mutual = unless_empty(true);
  EXPECT_TRUE(mutual.succeeded());
  ASSERT_TRUE(mutual.choice);
  EXPECT_EQ(mutual.choice->read, Site{1});
  EXPECT_FALSE(unless_empty(false).choice);
}

}  // namespace
}  // namespace floe
