#include "compiler/cli/run.h"

#include <absl/cleanup/cleanup.h>

#include <filesystem>
#include <limits>

#include "compiler/cli/hand_over.h"
#include "compiler/cli/terminal.h"
#include "compiler/report/diagnostics.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

constexpr size_t kMostDiagnostics = 20;

std::string describe(const PythonRequired& required, const SourceMap& sources) {
  const std::string place =
      required.span.is_located() ? sources.location(required.span) + ": " : "";
  return place + required.reason;
}

}  // namespace

void Run::compile(Monitor* monitor) {
  const std::optional<PythonRuntime>& python = process_.python;
  const absl::Cleanup return_from_project = [folder = std::filesystem::current_path()] {
    std::error_code error;
    std::filesystem::current_path(folder, error);
  };
  ProgressLine progress_line;
  CompilationOptions request = add_hosts(options_.compilation);
  request.monitor = monitor;
  request.on_progress = [&](const Progress& progress) {
    if (python && python->poll) {
      python->poll();
    }
    progress_line.update(progress);
  };
  compilation_.run(request);

  if (const auto& required = compilation_.python_required(); required && !python) {
    throw NeedsPython{describe(*required, compilation_.sources())};
  }
  model_ = compilation_.model();
  apply_warnings();
}

CompilationOptions Run::add_hosts(CompilationOptions request) {
  hosts_.push_back(make_std_host({.environment = options_.settings.environment}));
  if (const std::optional<PythonRuntime>& python = process_.python) {
    hosts_.push_back(python->make_host(compilation_, options_.settings));
    request.runs_python = true;
    request.project.python_path = python->python_path;
  } else if (const auto environment = own_python_environment()) {
    request.project.python_path = environment->python_path;
  }
  for (const std::unique_ptr<PluginHost>& host : hosts_) {
    request.hosts.push_back(host.get());
  }
  return request;
}

void Run::apply_warnings() {
  const Warnings warnings = options_.settings.warnings;
  for (const Diagnostic& diagnostic : compilation_.diagnostics().all()) {
    if (diagnostic.severity == Severity::kError || warnings == Warnings::kWarn) {
      diagnostics_.push_back(diagnostic);
    } else if (warnings == Warnings::kError) {
      Diagnostic& error = diagnostics_.emplace_back(diagnostic);
      error.with_note("this warning is an error under `--warnings error`");
      error.severity = Severity::kError;
      model_ = nullptr;
    }
  }
}

std::string Run::render(std::span<const Diagnostic> diagnostics) const {
  return render_all(
      diagnostics, compilation_.sources(), message_colour(),
      options_.settings.extended_errors ? std::numeric_limits<size_t>::max() : kMostDiagnostics);
}

}  // namespace floe
