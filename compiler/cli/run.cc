#include "compiler/cli/run.h"

#include <absl/cleanup/cleanup.h>

#include <charconv>
#include <filesystem>
#include <limits>
#include <string_view>

#include "compiler/cli/hand_over.h"
#include "compiler/cli/terminal.h"
#include "compiler/report/diagnostics.h"
#include "compiler/std/std_host.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostDiagnostics = 20;

std::string describe(const PythonRequired& required, const SourceMap& sources) {
  const std::string place =
      required.span.is_located() ? sources.location(required.span) + ": " : "";
  return place + required.reason;
}

// The rule of the inmanta-core that would export this model, read without starting Python.
Inheritance installed_inheritance(std::span<const fs::path> python_path) {
  constexpr std::string_view kPrefix = "inmanta_core-";
  for (const fs::path& folder : python_path) {
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename();
      if (name.starts_with(kPrefix) && name.ends_with(".dist-info")) {
        int major = 0;
        std::from_chars(name.data() + kPrefix.size(), name.data() + name.size(), major);
        return major >= 20 ? Inheritance::kAncestry : Inheritance::kFirstParent;
      }
    }
  }
  return Inheritance::kFirstParent;
}

}  // namespace

void Run::compile(Monitor* monitor) {
  const std::optional<PythonRuntime>& python = process_.python;
  const absl::Cleanup return_from_project = [folder = fs::current_path()] {
    std::error_code error;
    fs::current_path(folder, error);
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
  request.inheritance = installed_inheritance(request.project.python_path);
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
