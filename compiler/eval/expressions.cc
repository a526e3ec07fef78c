#include "compiler/eval/expressions.h"

#include <algorithm>
#include <cassert>
#include <utility>

#include "compiler/eval/choices.h"
#include "compiler/eval/comprehensions.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/paths.h"
#include "compiler/plan/errors.h"

namespace floe::eval {
namespace {

void prepare_operands(Machine& machine, const Node& node, Frame& frame, Draft& user) {
  for (const Node* operand : node.operands.first(node.strict)) {
    prepare(machine, *operand, frame, user);
  }
}

[[gnu::noinline]] void prepare_own_step(Machine& machine, Step::Kind kind, const Node& node,
                                        Frame& frame, Draft& user) {
  Draft own = machine.steps.open_for(user, {.kind = kind, .node = &node, .frame = &frame});
  if (node.op == Op::kRelationLookup) {
    // Its object comes between the keywords and the `**` arguments.
    const size_t end_of_keywords = 1 + node.as<LookupNode>().keywords.size();
    for (size_t i = 0; i < node.strict; ++i) {
      prepare(machine, node.operand(i < end_of_keywords ? (i + 1) % end_of_keywords : i), frame,
              own);
    }
  } else {
    prepare_operands(machine, node, frame, own);
  }
  machine.steps.start(own);
}

// Not inlined, so that evaluate() needs no stack frame for the leaves, which are most nodes.
[[gnu::noinline]] Value apply_operator(Machine& machine, const Node& node, Frame& frame) {
  Values operands;
  if (!evaluate_operands(machine, node, frame, operands)) {
    return Value::failed();
  }
  const Value result = machine.operators.apply(node, operands);
  machine.secrets.note_operation(node, operands, result);
  return result.is_ready() ? result : machine.fail(node, frame, machine.operators.take_error());
}

// The items of a list that feeds a receiver have steps of their own.
void add_input(const Node& input, const Receiver* receiver, Frame& frame,
               absl::InlinedVector<const Node*, 2>& inputs) {
  if (receiver == nullptr || resolve(input, frame).op != Op::kList) {
    inputs.push_back(&input);
  }
}

}  // namespace

void prepare(Machine& machine, const Node& node, Frame& frame, Draft& user) {
  switch (node.op) {
    case Op::kConstant:
    case Op::kElement:
    case Op::kSelf:
      break;
    case Op::kLocal:
    case Op::kGlobal:
      if (Value& slot = machine.frames.slot_of(node.as<VariableNode>(), frame); slot.is_unset()) {
        machine.steps.read(user, slot, node.site);
      }
      break;
    case Op::kOwn:
      prepare_own_attribute(machine, node.as<AttributeNode>(), frame, user);
      break;
    case Op::kUndefined:
    case Op::kInvalid:
      if (!user.is_tentative) {
        report_invalid(machine, node, frame);
      }
      break;
    case Op::kSelfOr:
    case Op::kItemOr:
      prepare(machine, resolve(node, frame), frame, user);
      break;
    case Op::kAttribute:
    case Op::kItself:
      prepare_dot(machine, node, frame, user, nullptr);
      break;
    case Op::kIsDefined:
      prepare_test(machine, node, frame, user);
      break;
    case Op::kCast:
    case Op::kCall:
      prepare_own_step(machine, Step::Kind::kCall, node, frame, user);
      break;
    case Op::kLookup:
    case Op::kRelationLookup:
      prepare_own_step(machine, Step::Kind::kLookup, node, frame, user);
      break;
    case Op::kComprehension:
      prepare_comprehension(machine, node.as<LoopNode>(), frame, user, nullptr);
      break;
    case Op::kAnd:
    case Op::kOr:
      prepare_logic(machine, node, frame, user);
      break;
    case Op::kConditional:
      prepare_conditional(machine, node, frame, user, nullptr, Portion::kWhole);
      break;
    case Op::kConstruct:
      if (machine.construction.is_eager()) {
        prepare_own_step(machine, Step::Kind::kConstruct, node, frame, user);
        break;
      }
      [[fallthrough]];
    default:
      prepare_operands(machine, node, frame, user);
  }
}

Value evaluate(Machine& machine, const Node& node, Frame& frame) {
  switch (node.op) {
    case Op::kConstant:
      return machine.literals.use(node.as<ConstantNode>().value);
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement:
      assert(!machine.frames.slot_of(node.as<VariableNode>(), frame).is_unset());
      return machine.frames.slot_of(node.as<VariableNode>(), frame);
    case Op::kSelf:
      return Value::of(frame.self);
    case Op::kOwn:
    case Op::kAttribute:
    case Op::kItself:
      return read_path(machine, node, frame);
    case Op::kUndefined:
    case Op::kInvalid:
      return Value::failed();
    case Op::kSelfOr:
    case Op::kItemOr:
      return evaluate(machine, resolve(node, frame), frame);
    case Op::kConstruct:
      return frame.result_of(node).is_unset()
                 ? machine.construction.construct(node.as<ConstructNode>(), frame)
                 : frame.result_of(node);
    default:
      break;
  }
  if (has_own_steps(node.op)) {
    assert(!frame.result_of(node).is_unset());
    return frame.result_of(node);
  }
  return apply_operator(machine, node, frame);
}

bool evaluate_operands(Machine& machine, const Node& node, Frame& frame, Values& operands) {
  bool are_ready = true;
  for (const Node* operand : node.operands.first(node.strict)) {
    const Value value = evaluate(machine, *operand, frame);
    are_ready = are_ready && value.is_ready();
    operands.push_back(value);
  }
  if (!are_ready) {
    machine.damage.abandon(node);
  }
  return are_ready;
}

bool needs_nothing(Machine& machine, const Node& node, Frame& frame) {
  switch (node.op) {
    case Op::kConstant:
    case Op::kElement:
    case Op::kSelf:
      return true;
    case Op::kLocal:
    case Op::kGlobal:
      return !machine.frames.slot_of(node.as<VariableNode>(), frame).is_unset();
    case Op::kOwn:
      return is_complete(machine, *frame.self,
                         *node.as<AttributeNode>().find_in(*frame.self->entity));
    case Op::kSelfOr:
    case Op::kItemOr:
      return needs_nothing(machine, resolve(node, frame), frame);
    case Op::kUndefined:
    case Op::kInvalid:
    case Op::kAttribute:
    case Op::kItself:
      return false;
    default:
      return !has_own_steps(node.op) &&
             (node.op != Op::kConstruct || !machine.construction.is_eager()) &&
             std::ranges::all_of(node.operands.first(node.strict), [&](const Node* operand) {
               return needs_nothing(machine, *operand, frame);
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

Value report_invalid(Machine& machine, const Node& node, Frame& frame) {
  if (node.op == Op::kInvalid) {
    return machine.fail(node, frame, *node.as<InvalidNode>().error);
  }
  return machine.fail(node, frame,
                      undefined_error(node.as<UndefinedNode>(), machine.program.span(node.site)));
}

}  // namespace floe::eval
