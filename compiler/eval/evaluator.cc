#include "compiler/eval/evaluator.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "compiler/eval/watch.h"
#include "compiler/plan/errors.h"
#include "model/slot.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr uint32_t kStepsPerCheckpoint = 4096;

}  // namespace

Evaluator::Evaluator(const Program& program, FreezeOrder& order, Campaign& campaign)
    : program_(program),
      order_(order),
      campaign_(campaign),
      monitor_(campaign.monitor),
      values_(program.constants.limits()),
      scheduler_(order, monitor_ == nullptr ? nullptr : static_cast<Observer*>(this)),
      store_(program.schema, campaign.is_read, values_, scheduler_, *this),
      operators_(program, values_),
      frames_(values_.arena()),
      globals_(
          frames_.open({nullptr, nullptr, program.files.back(), 0, program.global_count, true})),
      damage_(program),
      files_waiter_(add_waiter(nullptr)),
      instances_waiter_(add_waiter(nullptr)),
      retries_waiter_(add_waiter(nullptr)),
      earlier_freezes_(order.stats().freezes) {
  damage_.errors_before_read.assign(program.schema.relations.size(),
                                    std::numeric_limits<size_t>::max());
}

void Evaluator::run() try {
  check_defaults();
  if (damage_.errors.size() == 0) {
    scheduler_.schedule(files_waiter_);
    has_stalled_ = scheduler_.run(*this) == RunResult::kStalled;
  }
  report_unsound_targets();
} catch (const LimitExceeded& limit) {
  scheduler_.stop();
  ErrorLog log(program_);
  log.add(limit_error(limit, statement_ == nullptr ? Span{} : program_.span(statement_->site)),
          running_instance_);
  damage_.limit = log.entries().front();
}

size_t Evaluator::memory_bytes() const {
  return values_.arena().bytes() + scheduler_.memory_bytes() + store_.memory_bytes() +
         ((tasks_.size() + (2 * doubtful_targets_.capacity())) * sizeof(void*)) +
         output_.capacity();
}

void Evaluator::check_defaults() {
  for (const Attribute& attribute : program_.schema.attributes) {
    if (!attribute.default_value.is_ready()) {
      continue;
    }
    statement_ = values_.arena().make(Node{.site = attribute.site, .operands = {}});
    if (const auto mismatch = check_type(attribute.type, attribute.default_value, *this)) {
      log_error(error_at(*statement_, Fault::kType,
                         fmt::format("invalid default for `{}`: {}", attribute.full_name(),
                                     mismatch->explain(attribute.type))),
                nullptr);
    }
  }
}

void Evaluator::run(WaiterId waiter) {
  ++runs_;
  Task* task = tasks_[static_cast<uint32_t>(waiter)];
  if (task == nullptr) {
    if (waiter == instances_waiter_) {
      implement_new_instances();
    } else if (waiter == files_waiter_) {
      run_files();
    } else {
      run_retries();
    }
  } else if (task->kind == Task::Kind::kRetryCall && task->tries == Task::kManyTries) {
    task->kind = Task::Kind::kApply;
    scheduler_.schedule_last(waiter);
  } else if (task->kind == Task::Kind::kRetryCall) {
    retries_.push_back(waiter);
    scheduler_.schedule(retries_waiter_);
  } else {
    const Watch body(monitor_, Monitor::Activity::kImplementation, program_, *task->frame->body);
    const Watch statement(monitor_, Monitor::Activity::kStatement, program_, task->node->site);
    resume(*task, waiter);
  }
}

void Evaluator::run_files() {
  for (const Body* file : program_.files) {
    // Their variables are all global, so a frame only tells whose statement runs.
    Frame& frame = frames_.open({nullptr, nullptr, file, 0, 0, true});
    const Watch watch(monitor_, Monitor::Activity::kImplementation, program_, *file);
    run_block(*file->root, frame);
  }
}

// A plugin starts over each time it is called, so it goes last, when most values are there. The
// queue is empty if nothing has run since this waiter last went to its end.
void Evaluator::run_retries() {
  if (std::exchange(runs_at_last_retry_check_, runs_) != runs_ - 1) {
    scheduler_.schedule(retries_waiter_);
    return;
  }
  for (const WaiterId waiter : std::exchange(retries_, {})) {
    tasks_[static_cast<uint32_t>(waiter)]->kind = Task::Kind::kApply;
    scheduler_.schedule(waiter);
  }
}

WaiterId Evaluator::add_waiter(Task* task) {
  tasks_.push_back(task);
  return scheduler_.add_waiter();
}

std::pair<Task&, WaiterId> Evaluator::add_task(Task::Kind kind, const Node& node, Frame& frame,
                                               std::span<const Value> inputs) {
  frame.keep();
  Task* task = values_.arena().make(Task(kind, node, frame, inputs.size()), inputs.size_bytes());
  std::ranges::copy(inputs, task->inputs().begin());
  return {*task, add_waiter(task)};
}

Task& Evaluator::suspend(Task::Kind kind, const Node& node, Frame& frame,
                         std::span<const Value> inputs) {
  const auto [task, waiter] = add_task(kind, node, frame, inputs);
  await_inputs(task, waiter);
  return task;
}

void Evaluator::await_inputs(Task& task, WaiterId waiter) {
  task.is_waiting = true;
  bool waits = false;
  for (const Value input : task.inputs()) {
    if (!input.is(Tag::kPending)) {
      continue;
    }
    Value& slot = input.as_pending();
    if (slot.is_unset()) {
      await_slot(scheduler_, waiter, slot, task.node->site);
      waits = true;
    } else if (slot.is(Tag::kMembers) && !scheduler_.is_complete(slot.as_members().variable)) {
      scheduler_.wait_for(waiter, slot.as_members().variable, task.node->site);
      waits = true;
    }
  }
  // A later operand may have set what an earlier one was missing.
  if (!waits) {
    scheduler_.schedule(waiter);
  }
}

void Evaluator::resume(Task& task, WaiterId waiter) {
  const Node& node = *task.node;
  Frame& frame = *task.frame;
  statement_ = &node;
  running_instance_ = frame.self;
  step();
  task.is_waiting = false;
  const std::span<Value> inputs = task.inputs();
  bool has_failed = false;
  for (Value& input : inputs) {
    if (input.is(Tag::kPending)) {
      input = input.as_pending();
    }
    has_failed = has_failed || input.is(Tag::kFailed);
  }

  switch (task.kind) {
    case Task::Kind::kApply:
    case Task::Kind::kRetryCall:
      tries_ = has_failed ? 0 : task.tries;
      settle(task, waiter,
             has_failed ? abandon(node, frame) : apply(node, frame, inputs.first(node.strict)));
      keep_promises(task.promise);
      break;
    case Task::Kind::kForward:
      settle(task, waiter, inputs[0]);
      break;
    case Task::Kind::kCollect:
      settle(task, waiter, has_failed ? Value::failed() : operators_.flat_list(inputs));
      break;
    case Task::Kind::kStore:
      store(inputs[0].as_instance(), *task.field, inputs[1], node.site);
      if (task.field->attribute->is_delayed()) {
        scheduler_.keep_promise(store_.members(inputs[0].as_instance(), *task.field).variable);
      }
      break;
    case Task::Kind::kFeedSource:
      feed_from(node, frame, inputs[0], *task.sink, task.portion);
      release(*task.sink);
      break;
    case Task::Kind::kFeedValue:
      feed_value(node, frame, inputs[0], *task.sink, task.portion);
      release(*task.sink);
      break;
    case Task::Kind::kFollow:
      follow(task, waiter);
      break;
    case Task::Kind::kPromise:
      seek(*task.promise, node.as<AttributeNode>(), frame);
      break;
  }
}

void Evaluator::settle(Task& task, WaiterId waiter, Value result) {
  if (!result.is(Tag::kPending)) {
    fill_slot(scheduler_, task.result, result);
    return;
  }
  task.kind = Task::Kind::kForward;
  task.size = 1;
  task.inputs()[0] = result;
  await_inputs(task, waiter);
}

void Evaluator::checkpoint() {
  steps_to_checkpoint_ = kStepsPerCheckpoint;
  values_.arena().require_room(memory_bytes() - values_.arena().bytes());
  if (campaign_.on_progress) {
    campaign_.on_progress({campaign_.statements, instances().size(), order_.stats().freezes,
                           order_.stats().restarts});
  }
}

void Evaluator::on_freeze(const FreezeEvent& event) {
  const Site read = event.read.value_or(Site{});
  const Body* body = program_.body_around(read);
  monitor_->on_freeze(event, *program_.schema.relations[static_cast<uint32_t>(event.relation)],
                      program_.span(read), body == nullptr ? std::string_view() : body->name);
}

void Evaluator::on_candidate(VariableId list, const std::optional<FreezeKey>& key) {
  monitor_->on_candidate(list, key);
}

void Evaluator::log_error(Diagnostic error, const Instance* subject, const void* topic) {
  // Putting it into words takes as long as many statements, and a loop may fail without end.
  constexpr uint64_t kStepsPerError = 50;
  values_.charge(kStepsPerError);
  damage_.errors.add(std::move(error), subject, topic);
  if (order_.stats().freezes == earlier_freezes_) {
    damage_.errors_before_first_freeze = damage_.errors.size();
  }
}

Value Evaluator::fail(const Node& node, Frame& frame, Diagnostic error) {
  if (constraint_depth_ != 0 && statement_ != nullptr) {
    error.with_note("while checking a value for this", program_.span(statement_->site));
  }
  log_error(std::move(error), frame.self);
  return abandon(node, frame);
}

// Marks what the node would have set as failed too, so that it does not look forgotten.
Value Evaluator::abandon(const Node& node, Frame& frame) {
  damage_.abandoned_nodes.insert(&node);
  if (node.op == Op::kAssignVariable) {
    assign_variable(node.as<AssignNode>(), frame, Value::failed());
  } else if (node.op == Op::kSelect) {
    mark_implemented(*frame.self);
  }
  return Value::failed();
}

Diagnostic Evaluator::error_at(const Node& node, Fault fault, std::string message) const {
  return Diagnostic::error(fault, program_.span(node.site), std::move(message));
}

}  // namespace floe
