#include "compiler/eval/machine.h"

#include <set>
#include <utility>

#include "compiler/eval/record_waits.h"
#include "model/slot.h"

namespace floe {

std::unique_ptr<Evaluator> make_evaluator(const Program& program, Scheduler& scheduler,
                                          const SchedulerStats& stats, CompileState& compile) {
  return std::make_unique<eval::Machine>(program, scheduler, stats, compile);
}

namespace eval {

Machine::Machine(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
                 CompileState& compile)
    : program_(program),
      stats_(stats),
      compile_(compile),
      scheduler_(scheduler),
      controls_(scheduler),
      values_(program.constants.limits()),
      meter_(values_, [this] { checkpoint(); }),
      errors_(program, values_, controls_),
      frames_(values_.arena(), program.global_count),
      steps_(scheduler, frames_, values_.arena()),
      literals_(program.schema, values_, compile.copies_literals),
      operators_(program, values_),
      secrets_(program),
      reads_({.is_read = compile.is_read,
              .scheduler = scheduler_,
              .values = values_,
              .errors = errors_,
              .frames = frames_,
              .store = store_}),
      constraints_({.program = program_,
                    .values = values_,
                    .meter = meter_,
                    .errors = errors_,
                    .literals = literals_,
                    .calls = calls_},
                   frames_, operators_),
      streams_({.compile = compile_,
                .scheduler = scheduler_,
                .values = values_,
                .meter = meter_,
                .errors = errors_,
                .frames = frames_,
                .steps = steps_,
                .secrets = secrets_,
                .store = store_,
                .reads = reads_,
                .paths = paths_,
                .expressions = expressions_,
                .choices = choices_,
                .comprehensions = comprehensions_,
                .statements = statements_,
                .writes = writes_}),
      store_(program.schema, compile.is_read, values_, scheduler, constraints_, streams_),
      foresight_({.program = program,
                  .is_read = compile.is_read,
                  .scheduler = scheduler,
                  .globals = frames_.globals(),
                  .operators = operators_,
                  .store = store_},
                 steps_, meter_, /*is_on=*/controls_.is_restart()),
      promises_({.program = program_,
                 .scheduler = scheduler_,
                 .values = values_,
                 .errors = errors_,
                 .steps = steps_,
                 .store = store_,
                 .reads = reads_,
                 .expressions = expressions_}),
      construction_({.program = program_,
                     .compile = compile_,
                     .values = values_,
                     .errors = errors_,
                     .frames = frames_,
                     .steps = steps_,
                     .literals = literals_,
                     .store = store_,
                     .foresight = foresight_,
                     .expressions = expressions_,
                     .statements = statements_,
                     .writes = writes_,
                     .lookups = lookups_},
                    /*is_eager=*/controls_.is_restart()),
      stranded_({.controls = controls_,
                 .meter = meter_,
                 .steps = steps_,
                 .reads = reads_,
                 .construction = construction_}),
      lookups_({.program = program_,
                .scheduler = scheduler_,
                .values = values_,
                .errors = errors_,
                .steps = steps_,
                .secrets = secrets_,
                .store = store_,
                .expressions = expressions_}),
      calls_({.program = program_,
              .compile = compile_,
              .scheduler = scheduler_,
              .controls = controls_,
              .values = values_,
              .errors = errors_,
              .frames = frames_,
              .steps = steps_,
              .reads = reads_,
              .expressions = expressions_,
              .constraints = constraints_,
              .construction = construction_}),
      paths_({.scheduler = scheduler_,
              .controls = controls_,
              .errors = errors_,
              .steps = steps_,
              .operators = operators_,
              .store = store_,
              .reads = reads_,
              .expressions = expressions_,
              .streams = streams_}),
      expressions_({.errors = errors_,
                    .frames = frames_,
                    .steps = steps_,
                    .literals = literals_,
                    .operators = operators_,
                    .secrets = secrets_,
                    .reads = reads_,
                    .paths = paths_,
                    .choices = choices_,
                    .comprehensions = comprehensions_,
                    .construction = construction_}),
      choices_({.values = values_,
                .errors = errors_,
                .steps = steps_,
                .expressions = expressions_,
                .streams = streams_}),
      comprehensions_({.values = values_,
                       .meter = meter_,
                       .errors = errors_,
                       .frames = frames_,
                       .steps = steps_,
                       .operators = operators_,
                       .expressions = expressions_,
                       .streams = streams_}),
      statements_({.program = program_,
                   .compile = compile_,
                   .scheduler = scheduler_,
                   .values = values_,
                   .errors = errors_,
                   .frames = frames_,
                   .steps = steps_,
                   .secrets = secrets_,
                   .foresight = foresight_,
                   .expressions = expressions_,
                   .writes = writes_,
                   .promises = promises_,
                   .streams = streams_}),
      writes_({.program = program_,
               .compile = compile_,
               .scheduler = scheduler_,
               .values = values_,
               .errors = errors_,
               .steps = steps_,
               .secrets = secrets_,
               .store = store_,
               .foresight = foresight_,
               .expressions = expressions_,
               .streams = streams_}) {}

void Machine::checkpoint() {
  values_.arena().require_room(memory_bytes() - values_.arena().bytes());
  if (compile_.on_progress) {
    compile_.on_progress({compile_.statements, store_.instances().size(), stats_.freezes,
                          stats_.restarts + stats_.search_attempts, compile_.restart_cause,
                          compile_.output.size() != 0});
  }
}

size_t Machine::memory_bytes() const {
  return values_.arena().bytes() + controls_.memory_bytes() + store_.memory_bytes() +
         promises_.memory_bytes() + foresight_.memory_bytes() + lookups_.memory_bytes() +
         operators_.memory_bytes() + compile_.output.size();
}

Value Machine::read(Instance& instance, const Field& field) {
  return reads_.read_for_plugin(instance, field, Site{});
}

std::span<Instance* const> Machine::instances() const { return store_.instances(); }

std::optional<Value> Machine::global(std::string_view space, std::string_view name) {
  const auto home = program_.namespace_by_name.find(space);
  const Scope::Variable* variable =
      home == program_.namespace_by_name.end() ? nullptr : home->second->scope.find_here(name);
  return variable == nullptr ? std::nullopt
                             : std::optional(read_slot(frames_.globals().slot(variable->slot)));
}

std::span<const Value> Machine::secret_values() const { return secrets_.all(); }

Value Machine::satisfies(const Typedef& type, Value value) {
  return constraints_.satisfies(type, value);
}

void Machine::report(Diagnostic diagnostic) { errors_.report(std::move(diagnostic)); }

Snapshot Machine::snapshot() const {
  Snapshot snapshot{instances(), {}, {}};
  for (const Namespace& space : program_.namespaces) {
    snapshot.namespaces.push_back({space.name(), {}});
    for (const Scope::Variable& variable : space.scope.variables) {
      snapshot.namespaces.back().variables.push_back(
          {variable.name, frames_.globals().slot(variable.slot)});
    }
  }
  const auto& reads = reads_.ordered();
  for (const auto& [id, site] : std::set(reads.begin(), reads.end())) {
    if (compile_.linkage.orderless_reads.contains(site)) {
      continue;
    }
    const Attribute* relation = program_.schema.relations[static_cast<uint32_t>(id)];
    if (snapshot.ordered_reads.empty() || snapshot.ordered_reads.back().relation != relation) {
      snapshot.ordered_reads.push_back({relation, {}});
    }
    snapshot.ordered_reads.back().sites.push_back(site);
  }
  return snapshot;
}

bool Machine::is_complete() const {
  return store_.is_complete() && construction_.implemented() == instances().size();
}

WaitRecord Machine::waits() const {
  return record_waits(scheduler_, steps_, frames_, store_, lookups_);
}

LateMember Machine::late_member(RelationId relation) const { return store_.late_member(relation); }

}  // namespace eval
}  // namespace floe
