#include "compiler/eval/expressions.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "compiler/eval/checks.h"
#include "compiler/eval/choices.h"
#include "compiler/eval/comprehensions.h"
#include "compiler/eval/construction.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/literals.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/reads.h"
#include "compiler/eval/secret_values.h"
#include "compiler/runtime/receiver.h"

namespace floe::eval {
namespace {

// The items of a list that feeds a receiver have steps of their own.
void add_input(const Node& input, const Receiver* receiver, Frame& frame,
               absl::InlinedVector<const Node*, 2>& inputs) {
  if (receiver == nullptr || resolve(input, frame).op != Op::kList) {
    inputs.push_back(&input);
  }
}

}  // namespace

void Expressions::prepare(const Node& node, Frame& frame, Draft& user) {
  switch (node.op) {
    case Op::kConstant:
    case Op::kElement:
    case Op::kSelf:
      break;
    case Op::kLocal:
    case Op::kGlobal:
      if (Value& slot = parts_.frames.slot_of(node.as<VariableNode>(), frame); slot.is_unset()) {
        parts_.steps.read(user, slot, node.site);
      }
      break;
    case Op::kOwn:
      parts_.paths.prepare_own_attribute(node.as<AttributeNode>(), frame, user);
      break;
    case Op::kUndefined:
    case Op::kInvalid:
      if (!user.is_tentative) {
        report_invalid(parts_.errors, node, frame);
      }
      break;
    case Op::kSelfOr:
    case Op::kItemOr:
      prepare(resolve(node, frame), frame, user);
      break;
    case Op::kAttribute:
    case Op::kItself:
      parts_.paths.prepare_dot(node, frame, user, nullptr);
      break;
    case Op::kIsDefined:
      parts_.paths.prepare_test(node, frame, user);
      break;
    case Op::kCast:
    case Op::kCall:
      prepare_own_step(Step::Kind::kCall, node, frame, user);
      break;
    case Op::kLookup:
    case Op::kRelationLookup:
      prepare_own_step(Step::Kind::kLookup, node, frame, user);
      break;
    case Op::kComprehension:
      parts_.comprehensions.prepare_comprehension(node.as<LoopNode>(), frame, user, nullptr);
      break;
    case Op::kAnd:
    case Op::kOr:
      parts_.choices.prepare_logic(node, frame, user);
      break;
    case Op::kConditional:
      parts_.choices.prepare_conditional(node, frame, user, nullptr, Portion::kWhole);
      break;
    case Op::kConstruct:
      if (parts_.construction.is_eager()) {
        prepare_own_step(Step::Kind::kConstruct, node, frame, user);
        break;
      }
      [[fallthrough]];
    default:
      prepare_operands(node, frame, user);
  }
}

Value Expressions::evaluate(const Node& node, Frame& frame) {
  switch (node.op) {
    case Op::kConstant:
      return parts_.literals.use(node.as<ConstantNode>().value);
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement:
      assert(!parts_.frames.slot_of(node.as<VariableNode>(), frame).is_unset());
      return parts_.frames.slot_of(node.as<VariableNode>(), frame);
    case Op::kSelf:
      return Value::of(frame.self);
    case Op::kOwn:
    case Op::kAttribute:
    case Op::kItself:
      return parts_.reads.read_path(node, frame);
    case Op::kUndefined:
    case Op::kInvalid:
      return Value::failed();
    case Op::kSelfOr:
    case Op::kItemOr:
      return evaluate(resolve(node, frame), frame);
    case Op::kConstruct:
      return frame.result_of(node).is_unset()
                 ? parts_.construction.construct(node.as<ConstructNode>(), frame)
                 : frame.result_of(node);
    default:
      break;
  }
  if (has_own_steps(node.op)) {
    assert(!frame.result_of(node).is_unset());
    return frame.result_of(node);
  }
  return apply_operator(node, frame);
}

bool Expressions::evaluate_operands(const Node& node, Frame& frame, Values& operands) {
  bool are_ready = true;
  for (const Node* operand : node.operands.first(node.strict)) {
    const Value value = evaluate(*operand, frame);
    are_ready = are_ready && value.is_ready();
    operands.push_back(value);
  }
  if (!are_ready) {
    parts_.errors.abandon(node);
  }
  return are_ready;
}

bool Expressions::needs_nothing(const Node& node, Frame& frame) {
  switch (node.op) {
    case Op::kConstant:
    case Op::kElement:
    case Op::kSelf:
      return true;
    case Op::kLocal:
    case Op::kGlobal:
      return !parts_.frames.slot_of(node.as<VariableNode>(), frame).is_unset();
    case Op::kOwn:
      return parts_.reads.is_complete(*frame.self,
                                      *node.as<AttributeNode>().find_in(*frame.self->entity));
    case Op::kSelfOr:
    case Op::kItemOr:
      return needs_nothing(resolve(node, frame), frame);
    case Op::kUndefined:
    case Op::kInvalid:
    case Op::kAttribute:
    case Op::kItself:
      return false;
    default:
      return !has_own_steps(node.op) &&
             (node.op != Op::kConstruct || !parts_.construction.is_eager()) &&
             std::ranges::all_of(node.operands.first(node.strict), [&](const Node* operand) {
               return needs_nothing(*operand, frame);
             });
  }
}

absl::InlinedVector<const Node*, 2> inputs_of(const Step& step) {
  using enum Step::Kind;
  const Node& node = *step.node;
  absl::InlinedVector<const Node*, 2> inputs;
  switch (step.kind) {
    case kStatement:
      add_input(node.op > Op::kBlock ? node.operand(0) : node,
                node.op == Op::kFor ? step.receiver() : nullptr, *step.frame, inputs);
      break;
    case kStore:
    case kElement:
      inputs.push_back(&node);
      break;
    case kFill:
    case kItem:
      add_input(node, step.receiver(), *step.frame, inputs);
      break;
    case kImplement:
    case kCondition:
      inputs.push_back(&node.operand(0));
      break;
    case kOperand:
      inputs.push_back(&node.operand(step.index));
      break;
    case kBranch:
      add_input(node.operand(step.index), step.receiver(), *step.frame, inputs);
      break;
    case kIterable:
      add_input(node.operand(0), step.receiver()->next(), *step.frame, inputs);
      break;
    case kCall:
    case kLookup:
    case kConstruct:
      if (!step.has_run) {
        inputs.assign(node.operands.begin(), node.operands.begin() + node.strict);
      }
      break;
    default:
      break;
  }
  return inputs;
}

void Expressions::prepare_operands(const Node& node, Frame& frame, Draft& user) {
  for (const Node* operand : node.operands.first(node.strict)) {
    prepare(*operand, frame, user);
  }
}

void Expressions::prepare_own_step(Step::Kind kind, const Node& node, Frame& frame, Draft& user) {
  Draft own = parts_.steps.open_for(user, {.kind = kind, .node = &node, .frame = &frame});
  if (node.op == Op::kRelationLookup) {
    // Its object comes between the keywords and the `**` arguments.
    const size_t end_of_keywords = 1 + node.as<LookupNode>().keywords.size();
    for (size_t i = 0; i < node.strict; ++i) {
      prepare(node.operand(i < end_of_keywords ? (i + 1) % end_of_keywords : i), frame, own);
    }
  } else {
    prepare_operands(node, frame, own);
  }
  parts_.steps.start(own);
}

// Not inlined, so that evaluate() needs no stack frame for the leaves, which are most nodes.
Value Expressions::apply_operator(const Node& node, Frame& frame) {
  Values operands;
  if (!evaluate_operands(node, frame, operands)) {
    return Value::failed();
  }
  const Value result = parts_.operators.apply(node, operands);
  parts_.secrets.note_operation(node, operands, result);
  return result.is_ready() ? result
                           : parts_.errors.fail(node, frame, parts_.operators.take_error());
}

}  // namespace floe::eval
