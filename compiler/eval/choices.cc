#include "compiler/eval/choices.h"

#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/streams.h"
#include "compiler/runtime/receiver.h"
#include "model/value_arena.h"

namespace floe::eval {
namespace {

using Kind = Step::Kind;
using Tag = Value::Tag;

// Whether `and` or `or` has its result, given that of its terms so far.
bool is_decided(const Node& logic, Value so_far) {
  return !so_far.is_same(Value::boolean(logic.op == Op::kAnd));
}

// The step that carries on with the same node, for the same consumer.
Step sequel(Step step, Kind kind, uint32_t index) {
  step.kind = kind;
  step.index = index;
  return step;
}

}  // namespace

void Choices::prepare_logic(const Node& node, Frame& frame, Draft& user) {
  Draft first =
      parts_.steps.open_for(user, {.kind = Kind::kOperand, .node = &node, .frame = &frame});
  parts_.expressions.prepare(node.operand(0), frame, first);
  parts_.steps.start(first);
}

// The first term shares its step with the first operator.
void Choices::run_operand(Step& step) {
  const Node& term = step.node->operand(step.index);
  Frame& frame = *step.frame;
  frame.result_of(*step.node) = require_condition(parts_.errors, *step.node, term, frame,
                                                  parts_.expressions.evaluate(term, frame));
  if (step.index == 0) {
    reach_term(step, 1);
  } else {
    pass_on(step, step.index);
  }
}

void Choices::run_junction(Step& step) { reach_term(step, step.index); }

void Choices::prepare_conditional(const Node& node, Frame& frame, Draft& user, Receiver* receiver,
                                  Portion portion) {
  Draft condition = parts_.steps.open_for(user, {.kind = Kind::kCondition,
                                                 .portion = portion,
                                                 .node = &node,
                                                 .frame = &frame,
                                                 .subject = receiver});
  parts_.expressions.prepare(node.operand(0), frame, condition);
  parts_.steps.start(condition);
}

void Choices::run_condition(Step& step) {
  const Node& node = *step.node;
  Frame& frame = *step.frame;
  const Value truth = require_condition(parts_.errors, node, node.operand(0), frame,
                                        parts_.expressions.evaluate(node.operand(0), frame));
  if (truth.is(Tag::kBool)) {
    const uint32_t taken = truth.as_bool() ? 1 : 2;
    Draft branch = parts_.steps.open(sequel(step, Kind::kBranch, taken));
    parts_.streams.prepare(node.operand(taken), frame, branch, step.receiver(), step.portion);
    parts_.steps.start(branch);
  } else if (step.receiver() == nullptr) {
    frame.result_of(node) = truth.is_ready() ? parts_.values.unknown() : truth;
  } else if (truth.is_ready()) {
    ++step.receiver()->unknowns;
  } else {
    parts_.streams.abandon(*step.receiver());
  }
}

void Choices::run_branch(Step& step) {
  const Node& branch = step.node->operand(step.index);
  if (step.receiver() != nullptr) {
    parts_.streams.feed(branch, *step.frame, *step.receiver(), step.portion);
  } else {
    step.frame->result_of(*step.node) = parts_.expressions.evaluate(branch, *step.frame);
  }
}

// Each operator has its turn, even once the result is decided.
void Choices::pass_on(const Step& step, uint32_t term) {
  if (term + 1 < step.node->operands.size()) {
    parts_.steps.add(sequel(step, Kind::kJunction, term + 1));
  }
}

void Choices::reach_term(const Step& step, uint32_t term) {
  if (is_decided(*step.node, step.frame->result_of(*step.node))) {
    pass_on(step, term);
    return;
  }
  Draft operand = parts_.steps.open(sequel(step, Kind::kOperand, term));
  parts_.expressions.prepare(step.node->operand(term), *step.frame, operand);
  parts_.steps.start(operand);
}

}  // namespace floe::eval
