#include "compiler/why/recall.h"

#include <algorithm>
#include <span>

#include "model/limits.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// To compare a plugin's object, or to put it into words, would run its code.
bool is_safe_operand(Op op, Value operand) {
  const auto is_instance = [](Value value) { return value.is(Tag::kInstance); };
  if (op == Op::kChain && !operand.is_plain()) {
    return is_instance(operand) ||
           (operand.is(Tag::kList) && std::ranges::all_of(operand.as_list(), is_instance));
  }
  return operand.is_plain() || op == Op::kList || op == Op::kComprehension || op == Op::kDict ||
         op == Op::kSubscript;
}

}  // namespace

Value Recall::value_of(Evaluation evaluation) try {
  eval::Frame& frame = *evaluation.frame;
  const Node& node = eval::resolve(*evaluation.node, frame);
  switch (node.op) {
    case Op::kConstant:
      return node.as<ConstantNode>().value;
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement: {
      const History::Binding* binding = history_.binding(node.as<VariableNode>(), frame);
      return binding == nullptr ? Value() : binding->value;
    }
    case Op::kSelf:
      return Value::of(frame.self);
    case Op::kItself:
      return value_of({&node.operand(0), &frame});
    case Op::kOwn:
    case Op::kAttribute:
      return read({&node, &frame});
    case Op::kUndefined:
    case Op::kInvalid:
    case Op::kConstruct:
      return {};
    default:
      break;
  }
  // A conditional or a comprehension that has fed a loop or a relation has left no result.
  if (has_own_steps(node.op) && frame.result_of(node).is_ready()) return frame.result_of(node);
  if (node.op == Op::kConditional) {
    const Node* branch = branch_of({&node, &frame});
    return branch == nullptr ? Value() : value_of({branch, &frame});
  }
  return has_own_steps(node.op) && node.op != Op::kComprehension ? Value() : apply({&node, &frame});
} catch (const LimitExceeded&) {
  return {};
}

std::vector<Evaluation> Recall::parts_of(Evaluation whole) const {
  std::vector<Evaluation> parts;
  if (whole.node->op == Op::kComprehension) {
    for (eval::Frame* item : history_.items(*whole.node, *whole.frame)) {
      parts.push_back({&whole.node->operand(1), item});
    }
  } else {
    for (const Node* operand : whole.node->operands) parts.push_back({operand, whole.frame});
  }
  return parts;
}

std::pair<Instance*, const Field*> Recall::place_of(Evaluation path) {
  const Value owner = path.node->op == Op::kOwn ? Value::of(path.frame->self)
                                                : value_of({&path.node->operand(0), path.frame});
  if (!owner.is(Tag::kInstance)) return {};
  return {&owner.as_instance(),
          path.node->as<AttributeNode>().find_in(*owner.as_instance().entity)};
}

const Node* Recall::branch_of(Evaluation conditional) {
  const Value truth = value_of({&conditional.node->operand(0), conditional.frame});
  return truth.is(Tag::kBool) ? &conditional.node->operand(truth.as_bool() ? 1 : 2) : nullptr;
}

Value Recall::read(Evaluation path) {
  const auto [owner, field] = place_of(path);
  if (field == nullptr) return {};
  const std::span<const Value> held = owner->members(field->slot);
  if (field->attribute->shape == Attribute::Shape::kMany) return values_.list(held);
  return held.empty() ? Value() : held.front();
}

Value Recall::apply(Evaluation operation) {
  const Op op = operation.node->op;
  const bool is_list = op == Op::kList || op == Op::kComprehension;
  Values operands;
  for (const Evaluation part : parts_of(operation)) {
    const Value operand = value_of(part);
    if (!operand.is_ready() || !is_safe_operand(op, operand)) return {};
    operands.push_back(operand);
  }
  return is_list ? operators_.flat_list(operands) : operators_.apply(*operation.node, operands);
}

}  // namespace floe
