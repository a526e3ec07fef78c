#include "compiler/report/stats.h"

#include <fmt/core.h>

#include <fstream>
#include <string_view>
#include <utility>
#include <vector>

#include "model/dump/json_writer.h"

namespace floe {
namespace {

template <typename Number>
using Figures = std::vector<std::pair<std::string_view, Number>>;

Figures<double> seconds(const RunStats& stats) {
  const CompilationStats& compilation = stats.compilation;
  return {{"parse", compilation.parse_seconds},
          {"plan", compilation.plan_seconds},
          {"evaluate", compilation.evaluate_seconds},
          {"check", compilation.check_seconds},
          {"dump", stats.dump_seconds},
          {"total", stats.total_seconds}};
}

Figures<uint64_t> bytes(const RunStats& stats) {
  return {{"model", stats.compilation.model_bytes}, {"peak_memory", stats.peak_memory_bytes}};
}

Figures<uint64_t> counters(const RunStats& stats) {
  const SchedulerStats& scheduler = stats.compilation.scheduler;
  return {{"statements", stats.compilation.statements},
          {"instances", stats.compilation.instances},
          {"plugin_calls", stats.compilation.plugin_calls},
          {"waiter_runs", scheduler.waiter_runs},
          {"freezes", scheduler.freezes},
          {"wait_cycles", scheduler.wait_cycles},
          {"heap_operations", scheduler.heap_operations},
          {"comparisons", scheduler.comparisons},
          {"late_writes", scheduler.late_writes},
          {"restarts", scheduler.restarts},
          {"search_attempts", scheduler.search_attempts}};
}

}  // namespace

// getrusage() will not do: its peak includes that of the process which started this one.
uint64_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

std::string render_stats(const RunStats& stats) {
  std::string text = "time\n";
  for (const auto& [name, figure] : seconds(stats)) {
    text += fmt::format("  {:<16}{:>12.3f} ms\n", name, figure * 1e3);
  }
  text += "memory\n";
  for (const auto& [name, figure] : bytes(stats)) {
    text += fmt::format("  {:<16}{:>12.1f} MiB\n", name, static_cast<double>(figure) / (1 << 20));
  }
  text += "counters\n";
  for (const auto& [name, figure] : counters(stats)) {
    text += fmt::format("  {:<16}{:>12}\n", name, figure);
  }
  return text;
}

void write_stats_json(const RunStats& stats, const Sink& sink) {
  JsonWriter json(sink);
  json.begin_object();
  for (const auto& [name, figure] : counters(stats)) {
    json.key(name).count(figure);
  }
  for (const auto& [name, figure] : bytes(stats)) {
    json.key(fmt::format("{}_bytes", name)).count(figure);
  }
  for (const auto& [name, figure] : seconds(stats)) {
    json.key(fmt::format("{}_seconds", name)).real(figure);
  }
  json.end_object();
  json.verbatim("\n");
  json.flush();
}

}  // namespace floe
