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
#include "compiler/plan/errors.h"
#include "compiler/plan/planner.h"
#include "scheduler/freeze_order.h"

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

// A project that gets this far without Python has no Python code, so no class to pair them with.
void reject_dataclasses(const Program& program, Diagnostics& diagnostics) {
  for (const Entity& entity : program.schema.entities) {
    if (std::ranges::count(entity.parents, "std::Dataclass", &Entity::name) != 0) {
      diagnostics
          .error(Fault::kType, program.span(entity.site),
                 fmt::format("the dataclass `{}` has no Python class", entity.name))
          .with_help("define a frozen dataclass of that name in the plugins of its module");
    }
  }
}

}  // namespace

struct Compilation::State {
  bool load(const CompilationOptions& options);
  bool plan(const CompilationOptions& options);
  void evaluate(const CompilationOptions& options);
  void judge(bool had_late_write);
  void add_all(std::span<const Diagnostic> found);

  SourceMap sources;
  Diagnostics diagnostics;
  std::optional<Project> project;
  Plugins plugins;
  std::optional<Program> program;
  std::optional<FreezeOrder> order;
  Campaign campaign;
  std::optional<Evaluator> attempt;
  std::optional<Snapshot> model;
  std::optional<PythonRequired> python_required;
  std::string output;
  CompilationStats stats;
};

bool Compilation::State::load(const CompilationOptions& options) {
  const Phase phase("parse", stats.parse_seconds, options.monitor);
  project = load_project(options.project, options.limits.nesting, sources, diagnostics);
  if (!project) {
    return false;
  }
  for (const Module& module : project->modules) {
    if (module.has_python && module.name != "std" && !options.runs_python) {
      throw PythonRequired{fmt::format("the module `{}` has Python code", module.name), {}};
    }
  }
  return true;
}

bool Compilation::State::plan(const CompilationOptions& options) {
  const Phase phase("plan", stats.plan_seconds, options.monitor);
  for (PluginHost* host : options.hosts) {
    host->load(*project, plugins, diagnostics);
    if (diagnostics.has_errors()) {
      return false;
    }
  }
  try {
    plan_project(*project, plugins, {options.inheritance, options.shuffle_seed},
                 program.emplace(options.limits), diagnostics);
  } catch (const LimitExceeded& limit) {
    diagnostics.add(limit_error(limit, program->spans.back()));
  }
  if (!diagnostics.has_errors() && !options.runs_python) {
    reject_dataclasses(*program, diagnostics);
  }
  for (PluginHost* host : options.hosts) {
    if (!diagnostics.has_errors()) {
      host->bind(program->schema, diagnostics);
    }
  }
  return !diagnostics.has_errors();
}

void Compilation::State::evaluate(const CompilationOptions& options) {
  order.emplace(FreezeOrderOptions{.precedence = program->precedence,
                                   .max_restarts = options.max_restarts,
                                   .shuffle_seed = options.shuffle_seed,
                                   .discipline = Discipline::kLine});
  campaign.is_read = program->is_read;
  campaign.monitor = options.monitor;
  campaign.on_progress = options.on_progress;
  uint64_t earlier_late_writes = 0;
  uint32_t cut_short = 0;
  for (bool again = true; again;) {
    const Phase phase("evaluate", stats.evaluate_seconds, options.monitor);
    earlier_late_writes = order->stats().late_writes;
    attempt.reset();
    for (PluginHost* host : options.hosts) {
      host->begin_attempt();
    }
    attempt.emplace(*program, *order, campaign).run();
    // A wrong freeze can set off a runaway. But each takes seconds, so a second one is final.
    const Damage& damage = attempt->damage();
    cut_short += damage.limit() ? 1 : 0;
    again = damage.errors_before_first_freeze() == 0 && cut_short < 2 &&
            order->retry(attempt->scheduler());
  }

  const Phase phase("check", stats.check_seconds, options.monitor);
  const bool had_late_write = order->stats().late_writes != earlier_late_writes;
  judge(had_late_write);
  if (!had_late_write) {
    output = attempt->take_output();
  }
  stats.scheduler = order->stats();
  stats.statements = campaign.statements;
  stats.plugin_calls = campaign.plugin_calls;
  stats.instances = attempt->instances().size();
  stats.model_bytes = attempt->memory_bytes();
  for (PluginHost* host : options.hosts) {
    host->finish(diagnostics);
  }
  if (!diagnostics.has_errors()) {
    model = attempt->snapshot();
  }
}

void Compilation::State::judge(bool had_late_write) {
  const Damage& damage = attempt->damage();
  const std::span<const Diagnostic> errors = damage.errors().entries();
  add_all(damage.warnings().entries());
  if (const std::optional<OrderFailure>& failure = order->failure()) {
    diagnostics.add(order_failure_error(*failure, order->stats(), *program, sources));
  } else if (had_late_write || damage.limit()) {
    // A wrong freeze may be behind any later error.
    add_all(had_late_write ? errors.first(damage.errors_before_first_freeze()) : errors);
    if (damage.limit()) {
      diagnostics.add(*damage.limit());
    }
  } else {
    add_all(find_causes(*attempt));
  }
}

void Compilation::State::add_all(std::span<const Diagnostic> found) {
  for (const Diagnostic& diagnostic : found) {
    diagnostics.add(diagnostic);
  }
}

Compilation::Compilation() : state_(std::make_unique<State>()) {}

Compilation::~Compilation() = default;

void Compilation::run(const CompilationOptions& options) try {
  if (state_->load(options) && state_->plan(options)) {
    state_->evaluate(options);
  }
  if (state_->project && state_->diagnostics.has_errors()) {
    state_->diagnostics = with_surroundings(state_->diagnostics, *state_->project, sources());
  }
} catch (const PythonRequired& required) {
  state_->python_required = required;
  state_->diagnostics.error(Fault::kPlugin, required.span, required.reason);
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

const SourceMap& Compilation::sources() const { return state_->sources; }

const Schema& Compilation::schema() const { return state_->program->schema; }

Span Compilation::span(Site site) const { return state_->program->span(site); }

}  // namespace floe
