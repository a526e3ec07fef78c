#pragma once

#include <cstddef>

#include "compiler/eval/calls.h"
#include "compiler/eval/choices.h"
#include "compiler/eval/compile_state.h"
#include "compiler/eval/comprehensions.h"
#include "compiler/eval/constraints.h"
#include "compiler/eval/construction.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/evaluator.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/literals.h"
#include "compiler/eval/lookups.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/promises.h"
#include "compiler/eval/reads.h"
#include "compiler/eval/secret_values.h"
#include "compiler/eval/statements.h"
#include "compiler/eval/stranded.h"
#include "compiler/eval/streams.h"
#include "compiler/eval/writes.h"
#include "compiler/foresight/foresight.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/operators.h"
#include "compiler/runtime/steps.h"
#include "compiler/runtime/work_meter.h"
#include "model/instance_store.h"
#include "model/value_arena.h"
#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

// Owns the parts of one attempt, and gives each the others that it uses. No part sees it.
class Machine final : public Evaluator, Host {
 public:
  Machine(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
          CompileState& compile);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  void run() override;
  [[nodiscard]] const Program& program() const override { return program_; }
  [[nodiscard]] const ErrorState& error_state() const override { return errors_; }
  [[nodiscard]] const std::optional<PythonRequired>& declined() const override {
    return calls_.declined();
  }
  [[nodiscard]] Snapshot snapshot() const override;
  [[nodiscard]] bool is_complete() const override;
  [[nodiscard]] WaitRecord waits() const override;
  [[nodiscard]] LateMember late_member(RelationId relation) const override;
  [[nodiscard]] size_t memory_bytes() const override;

  [[nodiscard]] bool is_running() const override { return is_running_; }
  [[nodiscard]] bool is_void() const override { return controls_.has_late_write(); }
  [[nodiscard]] ValueArena& values() override { return values_; }
  Value read(Instance& instance, const Field& field) override;
  [[nodiscard]] std::span<Instance* const> instances() const override;
  std::optional<Value> global(std::string_view space, std::string_view name) override;
  [[nodiscard]] std::span<const Value> secret_values() const override;
  Value satisfies(const Typedef& type, Value value) override;
  void report(Diagnostic diagnostic) override;

 private:
  void run(WaiterId waiter) override;
  void on_idle() override;
  bool run_step(WaiterId id, Step& step);
  [[gnu::noinline]] bool run_monitored(WaiterId id, Step& step);
  void start_files();
  void checkpoint();

  const Program& program_;
  const SchedulerStats& stats_;
  CompileState& compile_;
  Scheduler& scheduler_;
  Controls controls_;
  bool is_running_ = false;

  ValueArena values_;
  WorkMeter meter_;
  ErrorState errors_;
  Frames frames_;
  Steps steps_;
  Literals literals_;
  Operators operators_;
  SecretValues secrets_;

  // These refer to one another, so none may use another while it is constructed.
  Reads reads_;
  ConstraintChecker constraints_;
  Streams streams_;
  InstanceStore store_;
  Foresight foresight_;
  Promises promises_;
  Construction construction_;
  StrandedConstructors stranded_;
  Lookups lookups_;
  Calls calls_;
  Paths paths_;
  Expressions expressions_;
  Choices choices_;
  Comprehensions comprehensions_;
  Statements statements_;
  Writes writes_;
};

}  // namespace floe::eval
