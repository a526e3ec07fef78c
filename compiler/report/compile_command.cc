#include "compiler/report/compile_command.h"

#include <fmt/core.h>

#include <chrono>
#include <memory>
#include <tuple>

#include "compiler/diagnostics/counted.h"
#include "compiler/driver/run.h"
#include "compiler/report/compile_data.h"
#include "compiler/report/monitor_list.h"
#include "compiler/report/policy.h"
#include "compiler/report/profiler.h"
#include "compiler/report/stats.h"
#include "compiler/report/tracer.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"
#include "model/dump/dump.h"

namespace floe {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

template <typename Write>
void write_if_asked(const std::string& path, const Write& write, FileOptions options = {}) {
  if (!path.empty()) {
    OutputFile file(path, options);
    write(file.sink());
    file.commit();
  }
}

// Writes the trace and returns the profile, as far as they are asked for.
std::string compile_and_measure(Run& run, const Outputs& outputs) {
  const SourceMap& sources = run.compilation().sources();
  MonitorList monitors;
  Profiler profiler;
  if (outputs.profile) {
    monitors.add(profiler);
  }
  if (outputs.trace.empty()) {
    run.compile(monitors.empty() ? nullptr : &monitors);
  } else {
    OutputFile file(outputs.trace);
    const std::unique_ptr<Tracer> tracer = make_tracer(sources, file.sink());
    monitors.add(*tracer);
    run.compile(&monitors);
    tracer->finish();
    file.commit();
  }
  return outputs.profile ? profiler.render(sources) : "";
}

void write_results(const Run& run, const Outputs& outputs) {
  const Compilation& compilation = run.compilation();
  const Sink print = text_sink(outputs);
  print(compilation.output());
  print_message(run.render(run.diagnostics()));
  if (outputs.suggest_policy && run.model() != nullptr) {
    print(render_policy(compilation.suggest_policy(), compilation.stats().scheduler));
  }
}

void write_stats(RunStats stats, const RunOptions& options) {
  if (options.settings.verbosity >= 2) {
    const CompilationStats& counts = stats.compilation;
    print_message(fmt::format("info: {}, {} and {} in {:.3f} s\n",
                              counted(counts.instances, "instance"),
                              counted(counts.scheduler.freezes, "freeze"),
                              counted(counts.scheduler.restarts, "restart"), stats.total_seconds));
  }
  const Outputs& outputs = options.outputs;
  if (outputs.stats || !outputs.stats_json.empty()) {
    stats.peak_memory_bytes = peak_memory_bytes();
  }
  if (outputs.stats) {
    print_message(render_stats(stats));
  }
  write_if_asked(outputs.stats_json, [&](const Sink& sink) { write_stats_json(stats, sink); });
}

}  // namespace

void compile_for_core(Run& run, const RunOptions& options) {
  const Clock::time_point start = Clock::now();
  print_message(compile_and_measure(run, options.outputs));
  write_if_asked(options.outputs.compile_data, [&](const Sink& sink) {
    write_compile_data(run.diagnostics(), run.compilation().sources(),
                       options.compilation.project.path, sink);
  });
  write_stats({.compilation = run.compilation().stats(), .total_seconds = seconds_since(start)},
              options);
}

int compile_command(const RunOptions& options, const Process& process) {
  const Clock::time_point start = Clock::now();
  auto run = std::make_unique<Run>(options, process);
  const std::string profile = compile_and_measure(*run, options.outputs);
  write_results(*run, options.outputs);
  write_if_asked(options.outputs.compile_data, [&](const Sink& sink) {
    write_compile_data(run->diagnostics(), run->compilation().sources(), ".", sink);
  });
  print_message(profile);

  const Snapshot* model = run->model();
  const Clock::time_point dump_start = Clock::now();
  if (model != nullptr && !options.outputs.dump.empty()) {
    run->require_writable_model();
    write_if_asked(options.outputs.dump, [&](const Sink& sink) { write_dump(*model, sink); },
                   {.holds_secret = !run->secrets().empty()});
  }
  write_stats({.compilation = run->compilation().stats(),
               .dump_seconds = seconds_since(dump_start),
               .total_seconds = seconds_since(start)},
              options);

  if (process.exits_afterwards) {
    std::ignore = run.release();  // The system frees a model faster than its destructors do.
  }
  return model != nullptr ? kExitSuccess : kExitFault;
}

}  // namespace floe
