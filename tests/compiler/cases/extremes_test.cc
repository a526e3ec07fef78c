// Models that are valid but huge, and models that would never end.

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"
#include "model/poison.h"

namespace floe {
namespace {

struct Outcome {
  std::string output;
  std::vector<Diagnostic> diagnostics;
  CompilationStats stats;
};

// A stack this small overflows if anything recurses once for each of thousands of items.
#ifdef FLOE_HAS_ASAN
constexpr size_t kStackBytes = size_t{2} << 20;  // Each frame is several times as large.
#else
constexpr size_t kStackBytes = size_t{768} << 10;
#endif

void run_on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

Outcome compile(const std::string& text, const Limits& limits = {}) {
  Outcome outcome;
  run_on_small_stack([&] {
    const auto std_host = make_std_host({});
    CompilationOptions options;
    options.project.sources["__config__"] = text;
    options.limits = limits;
    options.hosts = {std_host.get()};
    Compilation compilation;
    compilation.run(options);
    outcome = {compilation.output(), compilation.diagnostics().all(), compilation.stats()};
  });
  return outcome;
}

// `line` for each i in [0, count), with i as {0} and i + 1 as {1}.
std::string repeat(std::string_view line, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format(fmt::runtime(line), i, i + 1);
  }
  return text;
}

constexpr int kLong = 20'000;
constexpr const char* kNodes = R"(
entity Node:
  int id
end
index Node(id)
implement Node using std::none
Node.items [0:] -- Node
)";

TEST(Huge, ChainOfVariablesThatEachWait) {
  const Outcome outcome = compile("std::print(v0)\n" + repeat("v{0} = v{1} + 1\n", kLong) +
                                  fmt::format("v{} = 0", kLong));
  EXPECT_EQ(outcome.output, fmt::format("{}\n", kLong));
  EXPECT_LE(outcome.stats.scheduler.waiter_runs, 3 * kLong);
}

TEST(Huge, ChainOfGradualCopies) {
  const Outcome outcome = compile(kNodes + fmt::format(R"(
for i in std::sequence({0}):
  to = Node(id=i)
  origin = Node(id=i + 1)
  to.items += origin.items
end
Node(id={0}, items=Node(id=-1))
first = Node[id=0]
std::print(std::select(first.items, "id"))
)",
                                                       kLong));
  EXPECT_EQ(outcome.output, "@[-1]\n");
  EXPECT_EQ(outcome.stats.scheduler.restarts, 0);
  EXPECT_LE(outcome.stats.scheduler.waiter_runs, 10 * kLong);
}

TEST(Huge, FreezesInSequence) {
  const Outcome outcome = compile(kNodes + fmt::format(R"(
implement Node using grow
implementation grow for Node:
  if std::count(items) == 0 and id < {}:
    Node(id=id + 1)
  end
end
Node(id=1)
)",
                                                       kLong));
  EXPECT_GE(outcome.stats.instances, kLong);
  EXPECT_EQ(outcome.stats.scheduler.freezes, kLong);
  EXPECT_LE(outcome.stats.scheduler.heap_operations, 3 * kLong);
}

TEST(Huge, LongExpressions) {
  EXPECT_EQ(compile("x = 1\nstd::print(0" + repeat(" + x", 5000) + ")").output, "5000\n");
  EXPECT_EQ(compile("std::print(true" + repeat(" and x", 5000) + ")\nx = true").output, "True\n");
  EXPECT_EQ(
      compile("if false:\n" + repeat("elif x == {0}:\n  std::print({0})\n", 5000) + "end\nx = 4999")
          .output,
      "4999\n");
}

TEST(Huge, StackedDiamonds) {
  const Outcome outcome = compile(R"(
entity Top0:
  int n = 7
end
implement Top0 using show
implementation show for Top0:
  std::print(n)
end
Top40()
)" + repeat(R"(
entity Left{0} extends Top{0}: end
entity Right{0} extends Top{0}: end
entity Top{1} extends Left{0}, Right{0}: end
implement Left{0} using parents
implement Right{0} using parents
implement Top{1} using parents
)",
            40));
  EXPECT_EQ(outcome.output, "7\n");
}

TEST(Huge, CycleOfVariablesIsOneShortError) {
  const Outcome outcome =
      compile(repeat("v{0} = v{1}\n", kLong) + fmt::format("v{} = v0\n", kLong));
  ASSERT_EQ(outcome.diagnostics.size(), 1);
  EXPECT_EQ(outcome.diagnostics[0].fault, Fault::kCycle);
  EXPECT_LE(outcome.diagnostics[0].notes.size(), 10);
}

TEST(Huge, OneLongListSharedByManyInstancesIsCheckedOnce) {
  const Outcome outcome = compile(R"(
entity Holder:
  int[] numbers
end
implement Holder using std::none
shared = std::sequence(2000)
for i in shared:
  Holder(numbers=shared)
end
)",
                                  {.steps = 100'000});
  EXPECT_TRUE(outcome.diagnostics.empty());
}

TEST(Runaway, ThatAlsoWritesLateGetsOneRestart) {
  const Outcome outcome = compile(R"(
entity Node: end
Node.items [0:] -- Node
implement Node using grow
implementation grow for Node:
  if std::count(items) == 0:
    self.items += [Node(), Node()]
  end
end
Node()
)",
                                  {.steps = 10'000});
  EXPECT_EQ(outcome.stats.scheduler.restarts, 1);
  ASSERT_EQ(outcome.diagnostics.size(), 1);
  EXPECT_EQ(outcome.diagnostics[0].fault, Fault::kLimit);
}

TEST(Runaway, StopsAtALimitThatNamesItsFlag) {
  Limits limits;
  limits.memory_mib = 8;
  limits.steps = 100'000;
  limits.depth = 500;
  limits.nesting = 20;
  const std::string growing = "entity A: end\nimplement A using more\nA()\n";
  for (const auto& [text, flag] : std::vector<std::pair<std::string, std::string>>{
           {growing + "implementation more for A: A() end", "--max-depth"},
           {growing + "implementation more for A: A() A() end", "--max-steps"},
           {"s0 = 'ab'\n" + repeat("s{1} = s{0} + s{0}\n", 60), "--max-memory"},
           {"l0 = [1]\n" + repeat("l{1} = [l{0}, l{0}]\n", 60), "--max-memory"},
           {"d0 = {'k': 1}\n" + repeat("d{1} = {{'k': d{0}}}\n", 60), "--max-nesting"},
           {"l = std::sequence(100)\nfor a in l: for b in l: for c in l: end end end",
            "--max-steps"},
           {"a = std::sequence(5000)\nb = std::sequence(5000)\nfor i in a: x = a\nx = b end",
            "--max-steps"},
           {"x = 9 ** (9 ** 9)", "--max-integer-bits"}}) {
    SCOPED_TRACE(text.substr(0, 100));
    const Outcome outcome = compile(text, limits);
    ASSERT_EQ(outcome.diagnostics.size(), 1);
    const Diagnostic& error = outcome.diagnostics[0];
    EXPECT_EQ(error.fault, Fault::kLimit);
    EXPECT_TRUE(error.span.is_located());
    EXPECT_NE(error.help.find(flag), std::string::npos) << error.help;
  }
}

}  // namespace
}  // namespace floe
