// Compiles each benchmark workload at two sizes, and bounds the growth of the work by counters.

#include <absl/strings/substitute.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <fstream>
#include <iterator>
#include <string>

#include "compiler/driver/compilation.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

CompilationStats compile(const std::string& text, const Limits& limits = {}) {
  const auto std_host = make_std_host({});
  CompilationOptions options;
  options.limits = limits;
  options.project.sources["__config__"] = text;
  options.hosts = {std_host.get()};
  Compilation compilation;
  compilation.run(options);
  EXPECT_NE(compilation.model(), nullptr);
  return compilation.stats();
}

// A workload's first line sets its size.
CompilationStats compile_workload(const std::string& name, uint64_t size) {
  SCOPED_TRACE(name + " at size " + std::to_string(size));
  std::ifstream file("benchmarks/workloads/" + name + ".cf");
  const std::string text(std::istreambuf_iterator<char>(file), {});
  return compile("size = " + std::to_string(size) + text.substr(text.find('\n')));
}

struct Workload {
  const char* name;
  uint64_t size;
  uint64_t restarts;  // At most.
};

// Ten times the size may cost 11 times the linear work, and 15 times the n log n comparisons.
TEST(Workloads, TenTimesTheSizeIsAboutTenTimesTheWork) {
  for (const Workload& workload :
       {Workload{"chain", 1000, 0}, Workload{"tenants", 40, 0}, Workload{"tree", 1000, 2},
        Workload{"wait-cycles", 1000, 0}, Workload{"wide", 2000, 0}}) {
    SCOPED_TRACE(workload.name);
    const CompilationStats small = compile_workload(workload.name, workload.size);
    const CompilationStats large = compile_workload(workload.name, 10 * workload.size);

    // Counters that never count must not pass.
    EXPECT_GE(large.instances, 9 * small.instances);
    EXPECT_GE(small.instances, workload.size);
    EXPECT_GE(small.statements, workload.size);
    EXPECT_GT(small.plugin_calls, 0);
    EXPECT_GT(small.scheduler.freezes, 0);
    EXPECT_GT(small.scheduler.heap_operations, 0);
    EXPECT_GT(small.model_bytes, 0);

    EXPECT_LE(large.statements, 11 * small.statements);
    EXPECT_LE(large.plugin_calls, 11 * small.plugin_calls);
    EXPECT_LE(large.scheduler.waiter_runs, 11 * small.scheduler.waiter_runs);
    EXPECT_LE(large.scheduler.freezes, 11 * small.scheduler.freezes);
    EXPECT_LE(large.scheduler.heap_operations, 11 * small.scheduler.heap_operations);
    EXPECT_LE(large.scheduler.comparisons, 15 * small.scheduler.comparisons);
    EXPECT_LE(large.model_bytes, 20 * small.model_bytes);  // Storage grows by doubling.
    EXPECT_LE(large.scheduler.restarts, workload.restarts);
    EXPECT_EQ(large.scheduler.search_attempts, 0);
  }
}

TEST(Workloads, ALargeModelStoresARepeatedStringOnce) {
  const auto bytes_for = [](int kinds) {
    const std::string text = absl::Substitute(
        "for n in std::sequence(50000):\n"
        "  kind = n % $0\n"
        "  text = f\"{kind:064d}\"\n"
        "  std::assert(int(text) == kind)\n"
        "end\n",
        kinds);
    return compile(text).model_bytes;
  };
  EXPECT_LT(bytes_for(10) + (uint64_t{30'000} * 64), bytes_for(50'000));
}

// Each constructor runs only once nothing else can, and gets its key from the one before. A scan of
// all the waiting steps each time would take over 500,000 steps.
TEST(Workloads, AChainOfStrandedConstructorsTakesLinearWork) {
  constexpr int kLinks = 1000;
  for (const std::string two : {"std::count(list$1)", "size$1", "holder$1.key + 2 - $1"}) {
    std::string text =
        "entity K:\nint key\nend\nindex K(key)\nimplement K using std::none\n"
        "list0 = [0, 0]\nsize0 = 2\nholder0 = K(key=0)\n";
    const std::string link = "list$0 = [K(key=" + two +
                             " + $0 - 2), K[key=$0]]\n"
                             "size$0 = std::count(list$0)\nholder$0 = std::at(list$0, 0)\n";
    for (int number = 1; number <= kLinks; ++number) {
      text += absl::Substitute(link, number, number - 1);
    }
    SCOPED_TRACE(two);
    EXPECT_GT(compile(text, {.steps = 100 * uint64_t{kLinks}}).instances, kLinks);
  }
}

// A scan for each wait cycle would visit 2,881,200 candidates at the smaller size.
TEST(Workloads, WaitCyclesTakeFewComparisons) {
  const SchedulerStats small = compile_workload("wait-cycles", 2400).scheduler;
  const SchedulerStats large = compile_workload("wait-cycles", 24000).scheduler;
  EXPECT_EQ(small.wait_cycles, 2400);
  EXPECT_GE(small.comparisons, 2399);
  EXPECT_LE(small.comparisons, 150'000);
  EXPECT_LE(large.comparisons, 15 * small.comparisons);
}

TEST(Workloads, CountersRepeat) {
  const CompilationStats first = compile_workload("tree", 500);
  const CompilationStats second = compile_workload("tree", 500);
  EXPECT_GT(first.scheduler.restarts, 0);
  EXPECT_EQ(first.scheduler, second.scheduler);
  EXPECT_EQ(first.statements, second.statements);
}

}  // namespace
}  // namespace floe
