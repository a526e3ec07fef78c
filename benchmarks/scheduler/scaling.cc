// How the scheduler's costs grow with the number of candidates, beside those of the naive one.
#include <benchmark/benchmark.h>

#include <cstdint>

#include "scheduler/internal/journal.h"
#include "scheduler/scheduler.h"
#include "tests/scheduler/naive_scheduler.h"

namespace floe {
namespace {

// A compiler's lists mostly freeze in the order of their creation. In a scattered order, a large
// heap misses the cache at every step.
enum class Arrival : bool { kInOrder, kScattered };

// Lists, each with a blocked reader and an open promise.
template <typename SchedulerType>
struct WaitCycles final : Host {
  explicit WaitCycles(uint64_t lists, Arrival order = Arrival::kScattered) {
    for (uint64_t index = 0; index < lists; ++index) {
      const uint64_t arrival = order == Arrival::kInOrder ? index : derive_identity(0, index);
      const VariableId list = scheduler.add_list({.arrival = arrival});
      scheduler.promise(list);
      scheduler.wait_for(scheduler.add_waiter(), list, {});
    }
  }
  void run(WaiterId /*waiter*/) override {}

  FreezeOrder freeze_order;
  SchedulerType scheduler{freeze_order};
};

template <typename SchedulerType>
void find_wait_cycle(benchmark::State& state) {
  const WaitCycles<SchedulerType> program(state.range());
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(program.scheduler.find_wait_cycle());
  }
  state.SetComplexityN(state.range());
}

// A random candidate rises to the top, is seen there, and sinks back: two updates.
template <typename SchedulerType>
void heap_update(benchmark::State& state) {
  WaitCycles<SchedulerType> program(state.range());
  uint64_t draws = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const auto list = static_cast<VariableId>(derive_identity(1, draws++) % state.range());
    program.scheduler.keep_promise(list);
    benchmark::DoNotOptimize(program.scheduler.find_wait_cycle());
    program.scheduler.promise(list);
  }
  state.SetComplexityN(state.range());
}

template <typename SchedulerType, Arrival kArrival = Arrival::kInOrder>
void whole_run(benchmark::State& state) {
  for ([[maybe_unused]] auto iteration : state) {
    WaitCycles<SchedulerType> program(state.range(), kArrival);
    if (program.scheduler.run(program) != RunResult::kFinished) state.SkipWithError("it stalled");
  }
  state.SetComplexityN(state.range());
}

// All that the scheduler spends on learning when there is no restart, for a freeze that leads to
// one write and one new candidate.
void journal_a_freeze(benchmark::State& state) {
  constexpr int kFreezes = 100'000;
  using scheduling::Journal;
  const Journal::Freeze freeze{scheduling::ListId{0}, 0, Site{}, Tier::kSettled, false, 0};
  const Journal::Effect effect{freeze.list, Site{}, 0, Journal::Effect::Kind::kWrite, {}};
  while (state.KeepRunningBatch(kFreezes)) {
    Journal journal;
    for (int count = 0; count < kFreezes; ++count) {
      journal.freezes.add(freeze);
      journal.effects.add(effect);
      journal.effects.add(effect);
    }
    benchmark::DoNotOptimize(journal);
  }
}

void up_to_a_million(benchmark::internal::Benchmark* family) {
  family->RangeMultiplier(10)->Range(1'000, 1'000'000)->Complexity();
}

BENCHMARK(find_wait_cycle<Scheduler>)->Apply(up_to_a_million);
BENCHMARK(find_wait_cycle<NaiveScheduler>)->Apply(up_to_a_million);
BENCHMARK(heap_update<Scheduler>)->Apply(up_to_a_million);
BENCHMARK(heap_update<NaiveScheduler>)->Apply(up_to_a_million);
BENCHMARK(whole_run<Scheduler>)->Apply(up_to_a_million);
BENCHMARK(whole_run<Scheduler, Arrival::kScattered>)->Apply(up_to_a_million);
BENCHMARK(whole_run<NaiveScheduler>)->Arg(1'000)->Arg(3'000)->Arg(10'000)->Complexity();
BENCHMARK(journal_a_freeze);

}  // namespace
}  // namespace floe

BENCHMARK_MAIN();
