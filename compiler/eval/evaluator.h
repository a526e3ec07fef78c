#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "compiler/eval/compile_state.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/wait_record.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/attempt.h"
#include "model/instance_store.h"
#include "model/snapshot.h"
#include "scheduler/scheduler.h"

namespace floe {

// One attempt at running a program. docs/evaluation.md tells how it works.
class Evaluator : public Attempt {
 public:
  virtual ~Evaluator() = default;

  virtual void run() = 0;

  [[nodiscard]] virtual const Program& program() const = 0;
  [[nodiscard]] virtual const ErrorState& error_state() const = 0;
  // Set if no provider took a call, which ended the attempt.
  [[nodiscard]] virtual const std::optional<PythonRequired>& declined() const = 0;

  // The model, once the attempt has given a valid one.
  [[nodiscard]] virtual Snapshot snapshot() const = 0;
  // Whether every instance has an implementation and all its values.
  [[nodiscard]] virtual bool is_complete() const = 0;
  // The steps that never ran. Empty if all did.
  [[nodiscard]] virtual WaitRecord waits() const = 0;
  [[nodiscard]] virtual LateMember late_member(RelationId relation) const = 0;
  [[nodiscard]] virtual size_t memory_bytes() const = 0;
};

// All arguments must outlive the evaluator.
std::unique_ptr<Evaluator> make_evaluator(const Program& program, Scheduler& scheduler,
                                          const SchedulerStats& stats, CompileState& compile);

}  // namespace floe
