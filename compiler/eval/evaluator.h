#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "compiler/eval/campaign.h"
#include "compiler/eval/damage.h"
#include "compiler/eval/wait_record.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/attempt.h"
#include "model/instance.h"
#include "model/instance_store.h"
#include "model/snapshot.h"
#include "scheduler/scheduler.h"

namespace floe {

namespace eval {
struct Machine;
}

// One attempt at running a program. docs/evaluation.md tells how it works.
class Evaluator final : public Attempt, Host {
 public:
  // All must outlive it.
  Evaluator(const Program& program, Scheduler& scheduler, const SchedulerStats& stats,
            Campaign& campaign);
  ~Evaluator() override;

  void run();

  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const Damage& damage() const;
  // Set if no provider took a call, which ended the attempt.
  [[nodiscard]] const std::optional<PythonRequired>& declined() const;

  [[nodiscard]] bool is_running() const override { return is_running_; }
  [[nodiscard]] bool is_void() const override;
  [[nodiscard]] ValueArena& values() override;
  Value read(Instance& instance, const Field& field) override;
  [[nodiscard]] std::span<Instance* const> instances() const override;
  std::optional<Value> global(std::string_view space, std::string_view name) override;
  [[nodiscard]] std::span<const Value> secret_values() const override;
  Value satisfies(const Typedef& type, Value value) override;
  void report(Diagnostic diagnostic) override;

  // Of an attempt that gave a valid model.
  [[nodiscard]] Snapshot snapshot() const;
  // Whether every instance has an implementation and all its values.
  [[nodiscard]] bool is_complete() const;
  // What never ran. Empty if all did.
  [[nodiscard]] WaitRecord waits() const;
  [[nodiscard]] LateMember late_member(RelationId relation) const;
  [[nodiscard]] size_t memory_bytes() const;

 private:
  void run(WaiterId waiter) override;
  void on_idle() override;

  Monitor* const monitor_;
  const std::unique_ptr<eval::Machine> machine_;
  bool is_running_ = false;
};

}  // namespace floe
