#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/eval/error_log.h"
#include "compiler/eval/frame.h"
#include "compiler/eval/monitor.h"
#include "compiler/eval/operators.h"
#include "compiler/eval/task.h"
#include "compiler/plan/program.h"
#include "compiler/plugins/plugin.h"
#include "model/instance_store.h"
#include "model/type_check.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe {

// What lasts from one attempt to the next, besides the freeze order.
struct Campaign {
  Monitor* monitor = nullptr;
  std::function<void(const Progress&)> on_progress;
  std::vector<bool> is_read;  // As the program's, and those that a plugin was seen to read.
  uint64_t statements = 0;
  uint64_t plugin_calls = 0;
};

// What went wrong in an attempt, for those who explain it.
struct Damage {
  explicit Damage(const Program& program) : errors(program), warnings(program) {}

  ErrorLog errors;
  ErrorLog warnings;
  size_t errors_before_first_freeze = 0;  // No freeze order can mend these.
  std::optional<Diagnostic> limit;        // It cut the attempt short.
  // What an error kept from running, or from being written.
  absl::flat_hash_set<const Node*> abandoned_nodes;
  absl::flat_hash_set<const Attribute*> abandoned_writes;
  // By relation: how many errors there were when one of its lists was first read as complete.
  std::vector<size_t> errors_before_read;
};

// One attempt at running a program.
//
// eval() gives a value at once if it can. If an operand is missing, it leaves a Task that waits for
// it, and gives that task's result as pending. So nothing is evaluated twice, and the stack is only
// as deep as the text is nested. An error is logged and gives a failed value, which stops only what
// depends on it.
//
// Its parts call one another as the language's constructs nest. Each has a file, named below.
class Evaluator final : Host, Observer, Constraints {
 public:
  Evaluator(const Program& program, FreezeOrder& order, Campaign& campaign);

  void run();

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Scheduler& scheduler() const { return scheduler_; }
  [[nodiscard]] const std::vector<Instance*>& instances() const { return store_.instances(); }
  [[nodiscard]] Frame& globals() const { return globals_; }
  // By waiter. Some are null.
  [[nodiscard]] const std::deque<Task*>& tasks() const { return tasks_; }
  [[nodiscard]] const std::vector<EarlyLookup>& early_lookups() const { return early_lookups_; }
  // Whether every instance has an implementation and all its values.
  [[nodiscard]] bool is_complete() const {
    return store_.is_complete() && implemented_ == instances().size();
  }
  [[nodiscard]] bool has_stalled() const { return has_stalled_; }
  [[nodiscard]] const Damage& damage() const { return damage_; }
  std::string take_output() { return std::move(output_); }
  [[nodiscard]] size_t memory_bytes() const;

 private:
  class Call;
  using Keywords = absl::InlinedVector<Keyword, 4>;
  struct Argument {
    const Field* field;
    Value value;
    Site site;
  };
  using Arguments = absl::InlinedVector<Argument, 12>;

  // evaluator.cc: the run, and tasks.
  void run(WaiterId waiter) override;
  void on_freeze(const FreezeEvent& event) override;
  void on_candidate(VariableId list, const std::optional<FreezeKey>& key) override;
  void check_defaults();
  void run_files();
  void run_retries();
  WaiterId add_waiter(Task* task);
  std::pair<Task&, WaiterId> add_task(Task::Kind kind, const Node& node, Frame& frame,
                                      std::span<const Value> inputs);
  Task& suspend(Task::Kind kind, const Node& node, Frame& frame, std::span<const Value> inputs);
  void await_inputs(Task& task, WaiterId waiter);
  void resume(Task& task, WaiterId waiter);
  void settle(Task& task, WaiterId waiter, Value result);
  void step() {
    values_.charge(1);
    if (--steps_to_checkpoint_ == 0) [[unlikely]] {
      checkpoint();
    }
  }
  void checkpoint();
  void log_error(Diagnostic error, const Instance* subject, const void* topic = nullptr);
  Value fail(const Node& node, Frame& frame, Diagnostic error);
  Value abandon(const Node& node, Frame& frame);
  [[nodiscard]] Diagnostic error_at(const Node& node, Fault fault, std::string message) const;

  // expressions.cc
  Value eval(const Node& start, Frame& frame);
  Value eval_strict(const Node& node, Frame& frame);
  Value wait_or_abandon(const Node& node, Frame& frame, std::span<const Value> operands);
  Value apply(const Node& node, Frame& frame, std::span<const Value> operands);
  Value apply_operator(const Node& node, std::span<const Value> operands);
  const Node* choose(const Node& node, Frame& frame, Value& value);
  const Field* require_field(const AttributeNode& node, Frame& frame, Value object);
  Value read_field(Instance& instance, const Field& field);
  Value read_attribute(const AttributeNode& node, Frame& frame, Value object);
  Value is_linked(const AttributeNode& node, Frame& frame, Value object);
  Value report_undefined(const UndefinedNode& node, Frame& frame);
  Value satisfies(const Typedef& type, Value value) override;

  // statements.cc
  void run_block(const Node& block, Frame& frame);
  void assign_variable(const AssignNode& node, Frame& frame, Value value);
  void assign_attribute(const AttributeNode& node, Frame& frame, Value object);
  void check_target(const AttributeNode& target, Frame& frame);
  void report_unsound_targets();
  void assign_field(Instance& instance, const Field& field, const Node& source, Frame& frame);
  void store(Instance& instance, const Field& field, Value value, Site site);
  void report_rejection(const Rejection& rejection, const Field& written, Site site);
  void abandon_write(Instance& instance, const Field& field);

  // constructors.cc
  Value construct(const ConstructNode& node, Frame& frame, std::span<const Value> operands);
  bool gather_arguments(const ConstructNode& node, Frame& frame, std::span<const Value> operands,
                        Arguments& arguments);
  bool add_owner(const ConstructNode& node, Frame& frame, Value owner, Arguments& arguments);
  Instance* find_or_create(const Entity& entity, const Node& node, Frame& frame,
                           const Arguments& arguments);
  Instance& create(const Entity& entity, const Node& node, Frame& frame, Identity identity);
  void mark_implemented(Instance& instance) {
    implemented_ += std::exchange(instance.is_implemented, true) ? 0 : 1;
  }
  void implement_new_instances();
  void run_body(const Body& body, Instance& instance);
  void select(const SelectNode& node, Frame& frame, Value condition);

  // lookups.cc
  Value look_up(const LookupNode& node, Frame& frame, std::span<const Value> operands);
  Value to_key(const Field& field, Value value, const Node& node, Frame& frame);

  // gradual.cc: lists that are read as they grow.
  void feed(const Node& source, Frame& frame, Sink& sink, Portion portion);
  void feed_from(const Node& source, Frame& frame, Value operand, Sink& sink, Portion portion);
  void feed_value(const Node& source, Frame& frame, Value value, Sink& sink, Portion portion);
  void feed_later(Task::Kind kind, const Node& source, Frame& frame, Value missing, Sink& sink,
                  Portion portion);
  uint32_t feed_members(const Node& source, Frame& frame, const Members& members, uint32_t from,
                        Sink& sink);
  void follow(Task& task, WaiterId waiter);
  void deliver(Sink& sink, Value item, Identity origin, uint32_t repeat);
  Frame& open_loop_frame(const LoopNode& loop, Frame& around, Value item, Identity identity);
  Value comprehend(const LoopNode& node, Frame& frame, Value iterable);
  void report_not_iterable(const Node& loop, Frame& frame, Value value);
  void abandon(Sink& sink);

  // promises.cc
  Sink& keep(Sink& sink);
  void hold(Sink& kept);
  void release(Sink& kept);
  Promise* promise_targets(Targets targets, Frame& frame);
  void seek(Promise& promise, const AttributeNode& target, Frame& frame);
  Value peek(const Node& path, Frame& frame);
  void keep_promises(Promise* promises);

  // calls.cc
  Value call(const CallNode& node, Frame& frame, std::span<const Value> operands);
  Value apply_cast(const CastNode& node, Frame& frame, std::span<const Value> operands);
  bool gather_keywords(const ArgumentsNode& node, Frame& frame, std::span<const Value> operands,
                       Keywords& keywords);
  bool add_spread(const Node& node, size_t operand, Frame& frame, Value spread, Keywords& keywords);

  const Program& program_;
  const FreezeOrder& order_;
  Campaign& campaign_;
  Monitor* const monitor_;
  ValueArena values_;
  Scheduler scheduler_;
  InstanceStore store_;
  Operators operators_;
  FramePool frames_;
  Frame& globals_;
  Damage damage_;
  std::string output_;

  std::deque<Task*> tasks_;  // Growing a vector of millions would stall one step.
  std::vector<EarlyLookup> early_lookups_;
  std::vector<std::pair<const AttributeNode*, Frame*>> doubtful_targets_;
  WaiterId files_waiter_;
  WaiterId instances_waiter_;  // One waiter implements them all, in the order of creation.
  std::vector<Instance*> unimplemented_;
  std::vector<Instance*> implementing_;
  size_t implemented_ = 0;
  absl::flat_hash_set<std::pair<const Instance*, const Body*>> contested_runs_;
  WaiterId retries_waiter_;
  std::vector<WaiterId> retries_;
  uint8_t tries_ = 0;  // Of the running task, until its call takes them.
  uint64_t runs_ = 0;
  uint64_t runs_at_last_retry_check_ = 0;

  // The same few strings meet the same constraints again and again.
  std::array<std::pair<const Typedef*, Value>, 256> satisfied_{};
  uint32_t constraint_depth_ = 0;

  const Node* statement_ = nullptr;  // What is running, for when a limit strikes.
  const Instance* running_instance_ = nullptr;
  uint32_t steps_to_checkpoint_ = 1;
  const uint64_t earlier_freezes_;
  bool has_stalled_ = false;
};

}  // namespace floe
