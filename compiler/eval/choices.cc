#include "compiler/eval/choices.h"

#include <fmt/core.h>

#include <string_view>

#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"

namespace floe::eval {
namespace {

using Kind = Step::Kind;
using Tag = Value::Tag;

std::string_view condition_role(Op op) {
  switch (op) {
    case Op::kAnd:
      return "an operand of `and`";
    case Op::kOr:
      return "an operand of `or`";
    default:
      return "a condition";
  }
}

// The step that carries on with the same node, for the same consumer.
Step sequel(Step step, Kind kind, uint32_t index) {
  step.kind = kind;
  step.index = index;
  return step;
}

// Each operator has its turn, even once the result is decided.
void pass_on(Machine& machine, const Step& step, uint32_t term) {
  if (term + 1 < step.node->operands.size()) {
    machine.steps.add(sequel(step, Kind::kJunction, term + 1));
  }
}

void reach_term(Machine& machine, const Step& step, uint32_t term) {
  if (is_decided(*step.node, step.frame->result_of(*step.node))) {
    pass_on(machine, step, term);
    return;
  }
  Draft operand = machine.steps.open(sequel(step, Kind::kOperand, term));
  prepare(machine, step.node->operand(term), *step.frame, operand);
  machine.steps.start(operand);
}

}  // namespace

Value require_condition(Machine& machine, const Node& node, const Node& operand, Frame& frame,
                        Value value) {
  if (value.is(Tag::kBool) || value.is(Tag::kUnknown)) {
    return value;
  }
  if (!value.is_ready()) {
    return machine.damage.abandon(node);
  }
  const bool blames_reference =
      value.foreign() != nullptr && value.foreign()->is_reference && node.op != Op::kConditional;
  Diagnostic error =
      machine.damage.error_at(operand, blames_reference ? Fault::kReference : Fault::kValue,
                              fmt::format("{} must be a bool, found {}", condition_role(node.op),
                                          describe_with_type(value)));
  return machine.fail(node, frame, error.about("", {}, value));
}

void prepare_logic(Machine& machine, const Node& node, Frame& frame, Draft& user) {
  Draft first =
      machine.steps.open_for(user, {.kind = Kind::kOperand, .node = &node, .frame = &frame});
  prepare(machine, node.operand(0), frame, first);
  machine.steps.start(first);
}

// The first term shares its step with the first operator.
void run_operand(Machine& machine, Step& step) {
  const Node& term = step.node->operand(step.index);
  Frame& frame = *step.frame;
  frame.result_of(*step.node) =
      require_condition(machine, *step.node, term, frame, evaluate(machine, term, frame));
  if (step.index == 0) {
    reach_term(machine, step, 1);
  } else {
    pass_on(machine, step, step.index);
  }
}

void run_junction(Machine& machine, Step& step) { reach_term(machine, step, step.index); }

void prepare_conditional(Machine& machine, const Node& node, Frame& frame, Draft& user,
                         Receiver* receiver, Portion portion) {
  Draft condition = machine.steps.open_for(user, {.kind = Kind::kCondition,
                                                  .portion = portion,
                                                  .node = &node,
                                                  .frame = &frame,
                                                  .subject = receiver});
  prepare(machine, node.operand(0), frame, condition);
  machine.steps.start(condition);
}

void run_condition(Machine& machine, Step& step) {
  const Node& node = *step.node;
  Frame& frame = *step.frame;
  const Value truth = require_condition(machine, node, node.operand(0), frame,
                                        evaluate(machine, node.operand(0), frame));
  if (truth.is(Tag::kBool)) {
    const uint32_t taken = truth.as_bool() ? 1 : 2;
    Draft branch = machine.steps.open(sequel(step, Kind::kBranch, taken));
    machine.streams.prepare(node.operand(taken), frame, branch, step.receiver(), step.portion);
    machine.steps.start(branch);
  } else if (step.receiver() == nullptr) {
    frame.result_of(node) = truth.is_ready() ? machine.values.unknown() : truth;
  } else if (truth.is_ready()) {
    ++step.receiver()->unknowns;
  } else {
    machine.streams.abandon(*step.receiver());
  }
}

void run_branch(Machine& machine, Step& step) {
  const Node& branch = step.node->operand(step.index);
  if (step.receiver() != nullptr) {
    machine.streams.feed(branch, *step.frame, *step.receiver(), step.portion);
  } else {
    step.frame->result_of(*step.node) = evaluate(machine, branch, *step.frame);
  }
}

}  // namespace floe::eval
