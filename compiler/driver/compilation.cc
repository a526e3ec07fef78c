#include "compiler/driver/compilation.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <span>
#include <utility>

#include "compiler/eval/evaluator.h"
#include "compiler/explain/causes.h"
#include "compiler/explain/order_failure.h"
#include "compiler/explain/surroundings.h"
#include "compiler/plan/link.h"
#include "compiler/plan/program.h"
#include "scheduler/freeze_order.h"
#include "scheduler/scheduler.h"

namespace floe {
namespace {

// Times a phase, and shows it to the monitor.
class Phase {
 public:
  Phase(std::string_view name, double& seconds, Monitor* monitor)
      : seconds_(seconds), monitor_(monitor) {
    if (monitor_ != nullptr) {
      monitor_->enter(Monitor::Activity::kPhase, name, {});
    }
  }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() {
    seconds_ += std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (monitor_ != nullptr) {
      monitor_->leave(Monitor::Activity::kPhase);
    }
  }

 private:
  double& seconds_;
  Monitor* monitor_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Shows each freeze to a monitor, in the model's terms.
class FreezeReporter final : public Observer {
 public:
  FreezeReporter(const Program& program, Monitor& monitor) : program_(program), monitor_(monitor) {}

  void on_freeze(const FreezeEvent& event) override {
    const Site read = event.read.value_or(Site{});
    const Body* body = program_.body_around(read);
    monitor_.on_freeze(event, *program_.schema.relations[static_cast<uint32_t>(event.relation)],
                       program_.span(read), body == nullptr ? std::string_view() : body->name);
  }

 private:
  const Program& program_;
  Monitor& monitor_;
};

// Whether its namespace has a Python module, which inmanta-core imports to pair a dataclass.
bool has_python_module(const Entity& entity, const Project& project) {
  const Module* module = project.module_of(entity.name);
  if (module == nullptr || module->package.empty()) {
    return false;
  }
  const std::string stem = module->python_stem(qualifier(entity.name));
  return project.files.is_folder(stem) || project.files.is_present(stem + ".py") ||
         project.files.is_present(stem + ".pyc");
}

void reject_lone_dataclasses(const Program& program, const Project& project,
                             Diagnostics& diagnostics) {
  for (const Entity* entity : program.dataclasses) {
    if (!has_python_module(*entity, project)) {
      diagnostics
          .error(Fault::kDataclass, program.span(entity->site),
                 fmt::format("the dataclass `{}` has no Python class", entity->name))
          .about(entity->name)
          .with_help("define a frozen dataclass of that name in the plugins of its module");
    }
  }
}

}  // namespace

struct Compilation::State {
  bool load(const CompilationOptions& options);
  bool plan(const CompilationOptions& options);
  void evaluate(const CompilationOptions& options);
  void run_attempt(Scheduler& scheduler, const CompilationOptions& options);
  bool may_restart(const CompilationOptions& options);
  void judge(RunResult result);
  void finish(const CompilationOptions& options);
  void require_python(const PythonRequired& required, const CompilationOptions& options);

  Workspace own_workspace;
  SourceMap sources;
  Diagnostics diagnostics;
  std::shared_ptr<const Project> project;
  Plugins plugins;
  std::shared_ptr<const Program> program;
  std::optional<FreezeReporter> freeze_reporter;
  std::optional<FreezeOrder> order;
  CompileState compile_state;
  std::unique_ptr<Evaluator> attempt;
  std::optional<Snapshot> model;
  std::optional<PythonRequired> python_required;
  std::vector<Note> lasting_effects;  // The effects that have ruled out a restart.
  uint32_t attempts_cut_short = 0;
  bool has_stalled = false;
  std::string output;
  CompilationStats stats;
};

bool Compilation::State::load(const CompilationOptions& options) {
  const Phase phase("parse", stats.parse_seconds, options.monitor);
  if (!options.stops_after_plan && !options.project.inheritance) {
    if (const absl::Status release = check_release(options.project.python_path); !release.ok()) {
      diagnostics.error(Fault::kProject, {}, std::string(release.message()));
      return false;
    }
  }
  Workspace& workspace = options.workspace != nullptr ? *options.workspace : own_workspace;
  project = workspace.load(options.project, options.limits, sources, diagnostics);
  if (!project) {
    return false;
  }
  for (const Module& module : project->modules) {
    if (module.has_python && !options.runs_python) {
      require_python(
          {module.name == "std" ? "floe has no native plugins for this `std`"
                                : fmt::format("the module `{}` has Python code", module.name),
           {}},
          options);
      return false;
    }
  }
  return true;
}

bool Compilation::State::plan(const CompilationOptions& options) {
  const Phase phase("plan", stats.plan_seconds, options.monitor);
  Workspace& workspace = options.workspace != nullptr ? *options.workspace : own_workspace;
  Diagnostics of_plan;
  program = workspace.plan(*project, options.limits, options.shuffle_seed, of_plan,
                           options.project.cancellation);
  for (PluginHost* host : options.hosts) {
    host->load(*project, plugins, diagnostics);
    if (diagnostics.has_errors() && !project->tolerates_errors) {
      return false;
    }
  }
  diagnostics.add_all(of_plan.all());
  compile_state.linkage = link_plugins(*program, plugins, diagnostics);
  if (!diagnostics.has_errors()) {
    reject_lone_dataclasses(*program, *project, diagnostics);
  }
  for (PluginHost* host : options.hosts) {
    if (!diagnostics.has_errors()) {
      host->bind(diagnostics);
    }
  }
  return !diagnostics.has_errors();
}

void Compilation::State::evaluate(const CompilationOptions& options) {
  order.emplace(FreezeOrderOptions{.precedence = program->precedence,
                                   .max_restarts = options.max_restarts,
                                   .shuffle_seed = options.shuffle_seed,
                                   .discipline = Discipline::kLine,
                                   .defers_exceptions = false});
  compile_state.is_read = program->is_read;
  compile_state.monitor = options.monitor;
  compile_state.on_progress = options.on_progress;
  compile_state.may_restart = [this, &options] { return may_restart(options); };
  compile_state.copies_literals = options.runs_python;
  Observer* observer = options.observer;
  if (observer == nullptr && options.monitor != nullptr) {
    observer = &freeze_reporter.emplace(*program, *options.monitor);
  }
  std::optional<Phase> phase;  // That of an attempt includes the learning from it.
  const auto next_attempt = [&](Scheduler& scheduler) {
    phase.emplace("evaluate", stats.evaluate_seconds, options.monitor);
    run_attempt(scheduler, options);
  };
  const RunResult result = solve(*order, next_attempt, observer);
  if (attempt->declined()) {
    require_python(*attempt->declined(), options);
    return;
  }

  phase.emplace("check", stats.check_seconds, options.monitor);
  judge(result);
  if (attempt->is_void()) {
    compile_state.output.discard();
  }
  stats.scheduler = order->stats();
  stats.statements = compile_state.statements;
  stats.plugin_calls = compile_state.plugin_calls;
  stats.instances = attempt->instances().size();
  stats.model_bytes = attempt->memory_bytes();
}

void Compilation::State::run_attempt(Scheduler& scheduler, const CompilationOptions& options) {
  compile_state.output.discard();
  if (const std::optional<LateWrite>& cause = order->restart_cause()) {
    compile_state.restart_cause = describe_restart(*cause, *program, sources);
  }
  attempt = nullptr;  // Two attempts at once would double the memory.
  attempt = make_evaluator(*program, scheduler, order->stats(), compile_state);
  for (PluginHost* host : options.hosts) {
    host->begin_attempt(*attempt);
  }
  attempt->run();
  // A wrong freeze can set off a runaway. But each takes seconds, so a second one is final.
  const ErrorState& error_state = attempt->error_state();
  attempts_cut_short += error_state.limit() ? 1 : 0;
  if (attempt->declined() || error_state.errors_before_first_freeze() != 0 ||
      attempts_cut_short == 2) {
    order->abandon();
  } else if (attempt->is_void() && !may_restart(options)) {
    order->forbid_restarts();
  }
}

bool Compilation::State::may_restart(const CompilationOptions& options) {
  if (options.repeats_effects) {
    return options.max_restarts != 0;
  }
  for (PluginHost* host : options.hosts) {
    if (lasting_effects.empty()) {
      lasting_effects = host->lasting_effects();
    }
  }
  return lasting_effects.empty();
}

void Compilation::State::judge(RunResult result) {
  const bool had_late_write = attempt->is_void();
  const ErrorState& error_state = attempt->error_state();
  const std::span<const Diagnostic> errors = error_state.logged().entries();
  diagnostics.add_all(error_state.warnings().entries());
  if (result == RunResult::kNoOrder || result == RunResult::kGaveUp) {
    diagnostics.add(
        order_failure_error(*order->failure(), order->stats(), lasting_effects, *attempt, sources));
  } else if (had_late_write || error_state.limit()) {
    // A wrong freeze may be behind any later error.
    diagnostics.add_all(had_late_write ? errors.first(error_state.errors_before_first_freeze())
                                       : errors);
    if (error_state.limit()) {
      diagnostics.add(*error_state.limit());
    }
  } else {
    std::vector<Diagnostic> causes = find_causes(*attempt);
    if (error_state.errors_before_first_freeze() == 0 && !causes.empty() &&
        causes.front().fault == Fault::kPlugin) {
      note_choice(causes.front(), *order, *attempt, sources);
    }
    diagnostics.add_all(causes);
    has_stalled = errors.empty() && diagnostics.has_errors();
  }
}

void Compilation::State::finish(const CompilationOptions& options) {
  for (PluginHost* host : options.hosts) {
    host->finish(compile_state.output, diagnostics);
  }
  output = compile_state.output.take();
}

void Compilation::State::require_python(const PythonRequired& required,
                                        const CompilationOptions& options) {
  compile_state.output.discard();
  if (options.runs_python) {
    diagnostics
        .error(Fault::kProject, required.span, required.reason + ", but `std` is not installed")
        .with_help("run `pip install inmanta-module-std`");
  } else {
    python_required = required;
    diagnostics.error(Fault::kPlugin, required.span, required.reason);
  }
}

Compilation::Compilation() : state_(std::make_unique<State>()) {}

Compilation::~Compilation() = default;

void Compilation::run(const CompilationOptions& options) {
  State& state = *state_;
  if (!state.load(options)) {
    return;
  }
  try {
    if (state.plan(options) && !options.stops_after_plan) {
      state.evaluate(options);
    }
  } catch (...) {
    state.finish(options);
    throw;
  }
  if (!state.python_required) {
    state.finish(options);
  }
  if (state.diagnostics.has_errors()) {
    state.diagnostics = with_surroundings(state.diagnostics, *state.project, state.sources);
  } else if (state.attempt) {
    state.model = state.attempt->snapshot();
  }
}

std::vector<Diagnostic> Compilation::symptoms() const {
  return state_->has_stalled ? find_symptoms(*state_->attempt) : std::vector<Diagnostic>();
}

const Snapshot* Compilation::model() const { return state_->model ? &*state_->model : nullptr; }

const std::optional<PythonRequired>& Compilation::python_required() const {
  return state_->python_required;
}

const Diagnostics& Compilation::diagnostics() const { return state_->diagnostics; }

const std::string& Compilation::output() const { return state_->output; }

const CompilationStats& Compilation::stats() const { return state_->stats; }

SuggestedPolicy Compilation::suggest_policy() const {
  if (!state_->model) {
    return {};
  }
  const auto name = [&](RelationId relation) {
    return schema().relations[static_cast<uint32_t>(relation)]->full_name();
  };
  const PolicySuggestion suggestion = state_->order->suggest_policy();
  SuggestedPolicy policy;
  for (const PrecedenceRule& rule : suggestion.rules) {
    policy.rules.push_back(fmt::format("{} before {}", name(rule.first), name(rule.then)));
  }
  for (const RelationId relation : suggestion.needs_instance_order) {
    policy.needs_instance_order.push_back(name(relation));
  }
  return policy;
}

Attempt* Compilation::last_attempt() const { return state_->attempt.get(); }

Transcript& Compilation::transcript() { return state_->compile_state.output; }
SourceMap& Compilation::sources() { return state_->sources; }
const Project* Compilation::project() const { return state_->project.get(); }
const Program& Compilation::program() const { return *state_->program; }
const Linkage& Compilation::linkage() const { return state_->compile_state.linkage; }
const SourceMap& Compilation::sources() const { return state_->sources; }

const Schema& Compilation::schema() const { return state_->program->schema; }

Span Compilation::span(Site site) const { return state_->program->span(site); }

}  // namespace floe
