#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/driver/workspace.h"
#include "compiler/eval/monitor.h"
#include "compiler/plugins/plugin_host.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"
#include "model/limits.h"
#include "model/schema.h"
#include "model/snapshot.h"
#include "scheduler/observer.h"
#include "scheduler/stats.h"

namespace floe {

struct Linkage;

struct CompilationOptions {
  ProjectRequest project;
  Limits limits;
  uint32_t max_restarts = 100;
  // Whether to restart even after a plugin has done something that a restart does not undo.
  bool repeats_effects = false;
  std::optional<uint64_t> shuffle_seed;
  // In order, with the one of `std` first. They must outlive the compilation.
  std::vector<PluginHost*> hosts;
  // Whether a host runs the Python code of modules. If not, such a module needs Python.
  bool runs_python = false;
  bool stops_after_plan = false;
  Workspace* workspace = nullptr;  // Without one, the compile makes its own.
  Monitor* monitor = nullptr;
  Observer* observer = nullptr;  // Hears from the scheduler in place of the monitor.
  // Called every few thousand steps. It may throw to abandon the compile.
  std::function<void(const Progress&)> on_progress;
};

struct CompilationStats {
  SchedulerStats scheduler;
  uint64_t statements = 0;    // Over all attempts.
  uint64_t plugin_calls = 0;  // Over all attempts, with each retry.
  uint64_t instances = 0;     // In the last attempt.
  uint64_t model_bytes = 0;
  double parse_seconds = 0;
  double plan_seconds = 0;
  double evaluate_seconds = 0;
  double check_seconds = 0;
};

// The `relation_precedence_policy` that would avoid the restarts.
struct SuggestedPolicy {
  std::vector<std::string> rules;                 // To add, as project.yml spells them.
  std::vector<std::string> needs_instance_order;  // Relations for which no rule can do.
};

// One compile, from files to a model or to errors. It owns all that it shows, and shares nothing
// with another but through a workspace, so several can run on different threads.
class Compilation {
 public:
  Compilation();
  ~Compilation();

  // Call it once. A fault in the model is a diagnostic. What a host or callback throws passes
  // through, as does std::bad_alloc.
  void run(const CompilationOptions& options);

  // Null if the compile failed, or stopped after its plan.
  [[nodiscard]] const Snapshot* model() const;
  // Set if it failed only because it needs a Python host. A diagnostic says so too.
  [[nodiscard]] const std::optional<PythonRequired>& python_required() const;
  // Warnings, then errors with the causes first.
  [[nodiscard]] const Diagnostics& diagnostics() const;
  // What inmanta-core would report in their place, if they are all of what never came about.
  [[nodiscard]] std::vector<Diagnostic> symptoms() const;
  // What the last attempt printed, unless a host has shown it. It is there after an exception too.
  [[nodiscard]] const std::string& output() const;
  [[nodiscard]] const CompilationStats& stats() const;
  [[nodiscard]] SuggestedPolicy suggest_policy() const;

  // It holds as much of a failed compile as exists. Null if nothing was evaluated.
  [[nodiscard]] Attempt* last_attempt() const;

  // For hosts.
  [[nodiscard]] Transcript& transcript();
  [[nodiscard]] SourceMap& sources();
  [[nodiscard]] const SourceMap& sources() const;
  // Null if the project could not be loaded.
  [[nodiscard]] const Project* project() const;
  // These are there from a host's load() on, and whole from its bind() on.
  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] Span span(Site site) const;
  // From a host's bind() on. Where errors are tolerated, a call of no known plugin has no
  // providers.
  [[nodiscard]] const Linkage& linkage() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace floe
