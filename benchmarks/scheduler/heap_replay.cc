// Replays traces from record_trace through each heap.
// Usage: heap_replay [--benchmark_FLAG...] TRACE...
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <string>
#include <vector>

#include "benchmarks/scheduler/heaps.h"
#include "benchmarks/scheduler/trace.h"

namespace floe::scheduling {
namespace {

struct Trace {
  explicit Trace(const std::filesystem::path& path) : name(path.stem()) {
    std::ifstream file(path, std::ios::binary);
    for (TraceEvent event{}; file.read(reinterpret_cast<char*>(&event), sizeof(event));) {
      events.push_back(event);
      lists = std::max(lists, event.list + 1);
      if (event.kind != TraceEvent::Kind::kFreeze) ++operations;
    }
  }

  std::string name;
  std::vector<TraceEvent> events;
  uint32_t lists = 0;
  double operations = 0;
};

template <typename Heap>
void replay(benchmark::State& state, const Trace* trace) {
  for ([[maybe_unused]] auto iteration : state) {
    Heap heap(trace->lists);
    for (const auto& [kind, list, key] : trace->events) {
      if (kind == TraceEvent::Kind::kInsert) {
        heap.insert(list, key);
      } else if (kind == TraceEvent::Kind::kMove) {
        heap.move(list, key);
      } else if (kind == TraceEvent::Kind::kRemove) {
        heap.remove(list);
      } else if (heap.top() != ListId{list}) {
        std::cerr << "heap_replay: a heap disagrees with " << trace->name << '\n';
        std::exit(1);
      }
    }
  }
  using benchmark::Counter;
  state.counters["operations"] = trace->operations;
  state.counters["each"] = {trace->operations,
                            Counter::kIsIterationInvariantRate | Counter::kInvert};
}

template <typename Heap>
void enter(const Trace& trace, const std::string& heap) {
  benchmark::RegisterBenchmark((trace.name + "/" + heap).c_str(), replay<Heap>, &trace);
}

}  // namespace
}  // namespace floe::scheduling

int main(int argc, char** argv) {
  using namespace floe::scheduling;
  benchmark::Initialize(&argc, argv);
  std::deque<Trace> traces;
  for (int index = 1; index < argc; ++index) {
    const Trace& trace = traces.emplace_back(argv[index]);
    if (trace.events.empty()) {
      std::cerr << "heap_replay: no events in " << argv[index] << '\n';
      return 1;
    }
    enter<DAryHeap<2>>(trace, "d_ary_2");
    enter<DAryHeap<4>>(trace, "d_ary_4");
    enter<DAryHeap<8>>(trace, "d_ary_8");
    enter<PairingHeap>(trace, "pairing");
    enter<TwoArrayHeap>(trace, "two_arrays");
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
}
