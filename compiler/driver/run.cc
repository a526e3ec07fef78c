#include "compiler/driver/run.h"

#include <absl/cleanup/cleanup.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <ranges>
#include <string_view>
#include <utility>

#include "compiler/diagnostics/masking.h"
#include "compiler/diagnostics/render_all.h"
#include "compiler/diagnostics/terminal.h"
#include "compiler/driver/hand_over.h"
#include "compiler/driver/progress_line.h"
#include "compiler/driver/secrets.h"
#include "compiler/scratch_copy/scratch_copy.h"
#include "compiler/std/std_host.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"
#include "compiler/system/signal_delay.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostDiagnostics = 20;

std::string describe(const PythonRequired& required, const SourceMap& sources) {
  const std::string place =
      required.span.is_located() ? sources.location(required.span) + ": " : "";
  return place + required.reason;
}

struct Interrupted {};

bool lacks_module(const Diagnostics& diagnostics) {
  return std::ranges::count(diagnostics.all(), Fault::kModuleNotFound, &Diagnostic::fault) != 0;
}

}  // namespace

void Run::compile(Monitor* monitor) {
  const absl::Cleanup return_from_project = [folder = fs::current_path()] {
    std::error_code error;
    fs::current_path(folder, error);
  };
  CompilationOptions request = locate_python();
  request.monitor = monitor;
  request.runs_python = process_.python.has_value();
  request.project.stops_at_python = can_hand_over_;
  using enum StdOptions::Python;
  const StdOptions::Python python = can_hand_over_ ? kInstalled : kAbsent;
  StdOptions std_options{.environment = options_.settings.environment,
                         .python = process_.python ? kRunning : python};
  if (ScratchCopy* scratch = process_.scratch) {
    std_options.redirect = [scratch](const fs::path& path) { return scratch->path_to_read(path); };
  }
  hosts_.push_back(make_std_host(std::move(std_options)));
  if (process_.python) {
    hosts_.push_back(process_.python->make_host(compilation_, options_));
  }
  run(request);
  model_ = compilation_.model();
  apply_warnings();
}

void Run::plan(std::unique_ptr<PluginHost> stand_ins) {
  CompilationOptions request = locate_python();
  request.runs_python = true;
  request.stops_after_plan = true;
  hosts_.push_back(make_std_host({}));
  hosts_.push_back(std::move(stand_ins));
  run(request);
}

CompilationOptions Run::locate_python() {
  CompilationOptions request = options_.compilation;
  const PythonEnvironment environment = process_.python_environment();
  can_hand_over_ = !process_.python && (process_.callers_path || has_wheel(environment));
  for (const fs::path& folder : environment.python_path) {
    request.project.python_path.push_back(process_.import_folder(folder));
  }
  return request;
}

void Run::run(CompilationOptions& request) {
  for (const std::unique_ptr<PluginHost>& host : hosts_) {
    request.hosts.push_back(host.get());
  }
  request.workspace = process_.workspace;
  run_and_show_progress(request);
  if (const auto& required = compilation_.python_required()) {
    throw NeedsPython{secrets().mask(describe(*required, compilation_.sources()))};
  }
  // Python code can extend its path in ways that only Python knows.
  if (can_hand_over_ && lacks_module(compilation_.diagnostics())) {
    throw NeedsPython{"a module is missing"};
  }
}

// A signal must not lose what the model has printed. Where Python runs, its host sees to that.
// What is printed in a scratch copy is no result.
void Run::run_and_show_progress(CompilationOptions& request) {
  const std::optional<PythonRuntime>& python = process_.python;
  std::optional<SignalDelay> delay;
  try {
    ProgressLine progress_line(process_.shows_progress, options_.settings.verbosity >= 1);
    request.on_progress = [&](const Progress& progress) {
      if (python && python->poll) {
        python->poll();
      }
      if (!python && process_.scratch == nullptr && progress.has_deferred_output && !delay) {
        delay.emplace();
      }
      if (SignalDelay::has_signal()) {
        throw Interrupted();  // NOLINT(bugprone-std-exception-baseclass): it is no error.
      }
      progress_line.update(progress);
    };
    compilation_.run(request);
  } catch (const Interrupted&) {  // NOLINT(bugprone-empty-catch): the signal is dealt with below.
  }
  if (SignalDelay::has_signal()) {
    text_sink(options_.outputs)(compilation_.output());
  }
}

void Run::apply_warnings() {
  const Warnings warnings = options_.settings.warnings;
  std::vector<Diagnostic> found = compilation_.diagnostics().all();
  if (!options_.settings.extended_errors) {
    const Project* project = compilation_.project();
    found = fold_warnings(found,
                          project == nullptr ? nullptr : project->units.front().file->source.get(),
                          compilation_.sources());
  }
  for (Diagnostic& diagnostic : found) {
    if (diagnostic.severity == Severity::kWarning && warnings == Warnings::kIgnore) {
      continue;
    }
    if (diagnostic.severity == Severity::kWarning && warnings == Warnings::kError &&
        diagnostic.fault != Fault::kRemark) {
      diagnostic.with_note("this warning is an error under `--warnings error`");
      diagnostic.severity = Severity::kError;
      model_ = nullptr;
    }
    mask_secrets(diagnostic, secrets());
    diagnostics_.push_back(std::move(diagnostic));
  }
}

const Secrets& Run::secrets() const {
  if (!secrets_) {
    secrets_ = find_secrets(compilation_);
  }
  return *secrets_;
}

std::optional<std::string> Run::resource_id(const Entity& type, Instance& instance) const {
  for (const auto& host : std::views::reverse(hosts_)) {
    if (std::optional<std::string> id = host->resource_id(type, instance)) {
      return id;
    }
  }
  return std::nullopt;
}

void Run::require_writable_model() const {
  require_writable(model_ == nullptr ? 0 : model_->greatest_weight());
}

void Run::require_writable(uint64_t weight) const {
  const uint64_t limit = options_.compilation.limits.memory_mib;
  if (weight > limit << 20) {
    throw CommandError(
        fmt::format("written out in full, a value of this model would take more than {} MiB",
                    limit),
        "if that is meant, raise the limit with `--max-memory`");
  }
}

bool is_standard_output_taken(const Outputs& outputs) {
  return outputs.has_answer || is_standard_output(outputs.dump) ||
         is_standard_output(outputs.trace) || is_standard_output(outputs.stats_json) ||
         is_standard_output(outputs.compile_data);
}

Sink text_sink(const Outputs& outputs) {
  return is_standard_output_taken(outputs) ? Sink(print_message) : Sink(print_output);
}

std::string Run::render(std::span<const Diagnostic> diagnostics) const {
  if (diagnostics.empty()) {
    return {};  // This spares the search for secrets.
  }
  std::vector<Diagnostic> masked(diagnostics.begin(), diagnostics.end());
  for (Diagnostic& diagnostic : masked) {
    if (!options_.shows_secrets) mask_secrets(diagnostic, secrets());
  }
  return process_.as_shown(render_all(
      masked, compilation_.sources(), message_colour(),
      options_.settings.extended_errors ? std::numeric_limits<size_t>::max() : kMostDiagnostics,
      secrets()));
}

}  // namespace floe
