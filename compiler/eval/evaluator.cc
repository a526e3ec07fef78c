#include "compiler/eval/evaluator.h"

#include <absl/cleanup/cleanup.h>

#include <cassert>
#include <set>

#include "compiler/eval/choices.h"
#include "compiler/eval/comprehensions.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/frame_scope.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/prefetch.h"
#include "compiler/eval/record_waits.h"
#include "compiler/eval/statements.h"
#include "compiler/eval/watch.h"
#include "compiler/eval/writes.h"
#include "model/slot.h"

namespace floe {
namespace eval {
namespace {

// False if the step waits again.
bool run_step(Machine& machine, WaiterId id, Step& step) {
  using enum Step::Kind;
  switch (step.kind) {
    case kStatement:
      run_statement(machine, step);
      break;
    case kStore:
      run_store(machine, step);
      break;
    case kFill:
      run_fill(machine, step);
      break;
    case kArguments:
      machine.construction.run_arguments(step);
      break;
    case kImplement:
      machine.construction.run_implement(step);
      break;
    case kConstruct:
      step.frame->result_of(*step.node) = evaluate(machine, *step.node, *step.frame);
      break;
    case kDot:
      run_dot(machine, step);
      break;
    case kTest:
      run_test(machine, step);
      break;
    case kAnswer:
      run_answer(machine, step);
      break;
    case kPromise:
      machine.promises.run_seek(step);
      break;
    case kForesee:
      return machine.foresight.run_foresee(id);
    case kRecheck:
      machine.foresight.run_recheck(step);
      break;
    case kRevisit:
      machine.steps.note_change(static_cast<WaiterId>(step.index));
      break;
    case kCall:
      return machine.calls.run(id);
    case kLookup:
      return machine.lookups.run(id);
    case kOperand:
      run_operand(machine, step);
      break;
    case kJunction:
      run_junction(machine, step);
      break;
    case kCondition:
      run_condition(machine, step);
      break;
    case kBranch:
      run_branch(machine, step);
      break;
    case kItem:
      machine.streams.feed(*step.node, *step.frame, *step.receiver(), Portion::kItem);
      break;
    case kIterable:
      run_iterable(machine, step);
      break;
    case kElement:
      *step.result() = evaluate(machine, *step.node, *step.frame);
      break;
    case kGather:
      run_gather(machine, step);
      break;
    case kDelivery:
      machine.streams.deliver(*step.delivery()->receiver, step.delivery()->item,
                              step.delivery()->origin);
      break;
    case kFree:
      assert(false);
  }
  return true;
}

[[gnu::noinline]] bool run_watched(Machine& machine, WaiterId id, Step& step) {
  Monitor* const monitor = machine.campaign.monitor;
  const Watch body(monitor, Monitor::Activity::kImplementation, machine.program, step.frame->body);
  const Watch statement(monitor, Monitor::Activity::kStatement, machine.program, step.node->site);
  return run_step(machine, id, step);
}

// Their variables are all global, so a file's frame holds only results.
void start_files(Machine& machine) {
  for (const Body* file : machine.program.files) {
    Frame& frame = machine.frames.open({nullptr, nullptr, file, 0, file->frame_size});
    start_statement(machine, *file->root, frame);
  }
}

}  // namespace
}  // namespace eval

Evaluator::Evaluator(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
                     Campaign& campaign)
    : monitor_(campaign.monitor),
      machine_(std::make_unique<eval::Machine>(program, scheduler, stats, campaign)) {}

Evaluator::~Evaluator() = default;

void Evaluator::run() try {
  machine_->constraints.check_defaults();
  if (damage().errors().size() == 0 && !declined()) {
    is_running_ = true;
    const absl::Cleanup end = [this] { is_running_ = false; };
    eval::start_files(*machine_);
    machine_->scheduler.run(*this);
  }
  machine_->promises.report_unsound_targets();
} catch (const LimitExceeded& limit) {
  machine_->scheduler.stop();
  machine_->damage.cut_short(limit);
}

void Evaluator::run(WaiterId waiter) try {
  eval::Machine& machine = *machine_;
  if (machine.calls.is_paused_alone()) [[unlikely]] {
    machine.scheduler.end_pause();
    return;
  }
  eval::prefetch_upcoming(machine.controls, machine.steps);
  eval::Step& step = machine.steps[waiter];
  machine.damage.enter(step.node->site, step.frame->self);
  machine.tick();
  if (monitor_ == nullptr ? eval::run_step(machine, waiter, step)
                          : eval::run_watched(machine, waiter, step)) {
    if (step.is_watched) [[unlikely]] {
      machine.foresight.forget(waiter);
    }
    machine.steps.end(waiter);
  }
} catch (const MissingValue& missing) {
  eval::Steps& steps = machine_->steps;
  steps.wait(waiter, missing.pending.as_pending(), steps[waiter].node->site, 0);
}

// To do nothing ends a pause, after which the scheduler is idle again.
void Evaluator::on_idle() {
  if (!machine_->calls.is_paused_alone()) {
    machine_->stranded.run();
  }
}

const Program& Evaluator::program() const { return machine_->program; }

const Damage& Evaluator::damage() const { return machine_->damage; }

const std::optional<PythonRequired>& Evaluator::declined() const {
  return machine_->calls.declined();
}

bool Evaluator::is_void() const { return machine_->controls.has_late_write(); }

ValueArena& Evaluator::values() { return machine_->values; }

Value Evaluator::read(Instance& instance, const Field& field) {
  return eval::read_for_plugin(*machine_, instance, field, Site{});
}

std::span<Instance* const> Evaluator::instances() const { return machine_->store.instances(); }

std::optional<Value> Evaluator::global(std::string_view space, std::string_view name) {
  const auto home = program().namespace_by_name.find(space);
  const Scope::Variable* variable =
      home == program().namespace_by_name.end() ? nullptr : home->second->scope.find_here(name);
  return variable == nullptr
             ? std::nullopt
             : std::optional(read_slot(machine_->frames.globals().slot(variable->slot)));
}

std::span<const Value> Evaluator::secret_values() const { return machine_->secrets.all(); }

Value Evaluator::satisfies(const Typedef& type, Value value) {
  return machine_->constraints.satisfies(type, value);
}

void Evaluator::report(Diagnostic diagnostic) { machine_->damage.report(std::move(diagnostic)); }

Snapshot Evaluator::snapshot() const {
  Snapshot snapshot{instances(), {}, {}};
  for (const Namespace& space : program().namespaces) {
    snapshot.namespaces.push_back({space.name(), {}});
    for (const Scope::Variable& variable : space.scope.variables) {
      snapshot.namespaces.back().variables.push_back(
          {variable.name, machine_->frames.globals().slot(variable.slot)});
    }
  }
  const auto& reads = machine_->ordered_reads;
  for (const auto& [id, site] : std::set(reads.begin(), reads.end())) {
    if (machine_->campaign.linkage.orderless_reads.contains(site)) {
      continue;
    }
    const Attribute* relation = program().schema.relations[static_cast<uint32_t>(id)];
    if (snapshot.ordered_reads.empty() || snapshot.ordered_reads.back().relation != relation) {
      snapshot.ordered_reads.push_back({relation, {}});
    }
    snapshot.ordered_reads.back().sites.push_back(site);
  }
  return snapshot;
}

bool Evaluator::is_complete() const {
  return machine_->store.is_complete() &&
         machine_->construction.implemented() == instances().size();
}

WaitRecord Evaluator::waits() const { return eval::record_waits(*machine_); }

LateMember Evaluator::late_member(RelationId relation) const {
  return machine_->store.late_member(relation);
}

size_t Evaluator::memory_bytes() const { return machine_->memory_bytes(); }

}  // namespace floe
