#include <fmt/core.h>

#include <algorithm>

#include "compiler/diagnostics/suggest.h"
#include "compiler/eval/evaluator.h"
#include "compiler/plan/errors.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/slot.h"

namespace floe {
namespace {

using Shape = Attribute::Shape;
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

}  // namespace

Value Evaluator::eval(const Node& start, Frame& frame) {
  for (const Node* next = &start;;) {
    const Node& node = *next;
    switch (node.op) {
      case Op::kConstant:
        return node.as<ConstantNode>().value;
      case Op::kLocal:
      case Op::kGlobal:
        return read_slot(variable_slot(node.as<VariableNode>(), frame, globals_));
      case Op::kSelf:
        return Value::of(frame.self);
      case Op::kUndefined:
        return report_undefined(node.as<UndefinedNode>(), frame);
      case Op::kInvalid:
        return fail(node, frame, *node.as<InvalidNode>().error);
      case Op::kSelfOr:
        next = &self_or_other(node, frame);
        break;
      case Op::kItemOr:
        if (frame.slot(0).is(Tag::kUnknown)) {
          return frame.slot(0);
        }
        next = &node.operand(0);
        break;
      case Op::kAttribute: {
        const Node& path = node.operand(0);
        const Value object = path.op == Op::kSelf ? Value::of(frame.self) : eval(path, frame);
        return object.is_ready() ? read_attribute(node.as<AttributeNode>(), frame, object)
                                 : wait_or_abandon(node, frame, {&object, 1});
      }
      case Op::kAnd:
      case Op::kOr:
      case Op::kConditional:
      case Op::kIf: {
        Value value = eval(node.operand(0), frame);
        if (!value.is_ready()) {
          return wait_or_abandon(node, frame, {&value, 1});
        }
        next = choose(node, frame, value);
        if (next == nullptr) {
          return value;
        }
        break;
      }
      case Op::kBlock:
        run_block(node, frame);
        return Value::null();
      case Op::kFor: {
        Sink loop{.kind = Sink::Kind::kLoop, .node = &node, .frame = &frame};
        feed(node.operand(0), frame, loop, Portion::kWhole);
        return Value::null();
      }
      case Op::kCheckTarget:
        check_target(node.as<AttributeNode>(), frame);
        return Value::null();
      default:
        return eval_strict(node, frame);
    }
  }
}

Value Evaluator::eval_strict(const Node& node, Frame& frame) {
  Values operands(node.strict);
  bool are_ready = true;
  for (uint32_t i = 0; i < node.strict; ++i) {
    operands[i] = eval(node.operand(i), frame);
    are_ready = are_ready && operands[i].is_ready();
  }
  return are_ready ? apply(node, frame, operands) : wait_or_abandon(node, frame, operands);
}

Value Evaluator::wait_or_abandon(const Node& node, Frame& frame, std::span<const Value> operands) {
  if (std::ranges::any_of(operands, [](Value operand) { return operand.is(Tag::kFailed); })) {
    return abandon(node, frame);
  }
  Task& task = suspend(Task::Kind::kApply, node, frame, operands);
  if (node.op == Op::kIf) {
    task.promise = promise_targets(node.as<IfNode>().targets, frame);
  }
  return Value::pending(&task.result);
}

Value Evaluator::apply(const Node& node, Frame& frame, std::span<const Value> operands) {
  switch (node.op) {
    case Op::kAttribute:
      return read_attribute(node.as<AttributeNode>(), frame, operands[0]);
    case Op::kIsLinked:
      return is_linked(node.as<AttributeNode>(), frame, operands[0]);
    case Op::kCast:
      return apply_cast(node.as<CastNode>(), frame, operands);
    case Op::kCall:
      return call(node.as<CallNode>(), frame, operands);
    case Op::kLookup:
    case Op::kRelationLookup:
      return look_up(node.as<LookupNode>(), frame, operands);
    case Op::kConstruct:
      return construct(node.as<ConstructNode>(), frame, operands);
    case Op::kComprehension:
      return comprehend(node.as<LoopNode>(), frame, operands[0]);
    case Op::kAnd:
    case Op::kOr:
    case Op::kConditional:
    case Op::kIf: {
      Value value = operands[0];
      const Node* next = choose(node, frame, value);
      return next == nullptr ? value : eval(*next, frame);
    }
    case Op::kAssignVariable:
      assign_variable(node.as<AssignNode>(), frame, operands[0]);
      return Value::null();
    case Op::kAssignAttribute:
    case Op::kExtend:
      assign_attribute(node.as<AttributeNode>(), frame, operands[0]);
      return Value::null();
    case Op::kSelect:
      select(node.as<SelectNode>(), frame, operands[0]);
      return Value::null();
    case Op::kAnnotation:
      return operands[0].is(Tag::kUnknown)
                 ? fail(node, frame,
                        error_at(node, Fault::kType, "an annotation cannot be unknown"))
                 : operands[0];
    default: {
      const Value result = apply_operator(node, operands);
      return result.is_ready() ? result : fail(node, frame, operators_.take_error());
    }
  }
}

Value Evaluator::apply_operator(const Node& node, std::span<const Value> operands) {
  switch (node.op) {
    case Op::kChain:
      return operators_.chain(node.as<ChainNode>(), operands);
    case Op::kInterpolate:
      return operators_.interpolate(node.as<InterpolateNode>(), operands);
    case Op::kList:
      return operators_.flat_list(operands);
    case Op::kDict:
      return operators_.dict(node.as<DictNode>(), operands);
    case Op::kSubscript:
      return operators_.subscript(node, operands[0], operands[1]);
    case Op::kHasEntry:
      return operators_.has_entry(node, operands[0], operands[1]);
    case Op::kNot:
      return operators_.negate(node, operands[0]);
    case Op::kMatch:
      return operators_.match(node.as<MatchNode>(), operands[0]);
    default:
      return operators_.is_set(operands[0]);
  }
}

// Gives what to evaluate after the first operand, whose value is `value`. Or it gives null, and
// leaves the node's own result in `value`.
const Node* Evaluator::choose(const Node& node, Frame& frame, Value& value) {
  const bool is_logic = node.op == Op::kAnd || node.op == Op::kOr;
  if (value.is(Tag::kUnknown)) {
    value = is_logic ? value : values_.unknown();
    return nullptr;
  }
  if (!value.is(Tag::kBool)) {
    value = fail(node, frame,
                 error_at(node.operand(0), Fault::kType,
                          fmt::format("{} must be a bool, found {}", condition_role(node.op),
                                      describe_with_type(value))));
    return nullptr;
  }
  if (!is_logic) {
    return node.operands[value.as_bool() ? 1 : 2];
  }
  const bool is_decided = value.as_bool() == (node.op == Op::kOr);
  return is_decided || node.operands.size() == 1 ? nullptr : node.operands[1];
}

const Field* Evaluator::require_field(const AttributeNode& node, Frame& frame, Value object) {
  if (!object.is(Tag::kInstance)) [[unlikely]] {
    fail(node, frame,
         error_at(node, Fault::kType,
                  fmt::format("only an instance has attributes, and `{}` is asked of {}", node.name,
                              describe_with_type(object)))
             .with_help(object.is(Tag::kList) ? "go through the list with `for`" : ""));
    return nullptr;
  }
  const Entity& entity = *object.as_instance().entity;
  const Field* field = node.find_in(entity);
  if (field == nullptr) [[unlikely]] {
    fail(node, frame, no_attribute_error(entity, node.name, program_.span(node.site)));
  }
  return field;
}

// A relation that is not complete is pending in the instance's slot. Whoever waits for that must
// read it again, as the slot never holds the list itself.
Value Evaluator::read_field(Instance& instance, const Field& field) {
  const Attribute& attribute = *field.attribute;
  Value& slot = instance.slot(field.slot);
  if (!attribute.is_delayed()) {
    return read_slot(slot);
  }
  Members& members = store_.members(instance, field);
  if (attribute.shape == Shape::kOptional && members.size != 0) {
    return members.first;
  }
  if (!scheduler_.is_complete(members.variable)) {
    return Value::pending(&slot);
  }
  size_t& errors_then = damage_.errors_before_read[static_cast<uint32_t>(attribute.relation)];
  errors_then = std::min(errors_then, damage_.errors.size());
  if (!members.frozen.is_ready()) {
    members.frozen = attribute.shape == Shape::kMany ? values_.list(members.view()) : Value::null();
  }
  return members.frozen;
}

Value Evaluator::read_attribute(const AttributeNode& node, Frame& frame, Value object) {
  const Field* field = require_field(node, frame, object);
  if (field == nullptr) {
    return Value::failed();
  }
  Instance& instance = object.as_instance();
  if (!field->attribute->is_delayed()) {
    return read_slot(instance.slot(field->slot));
  }
  const Value value = read_field(instance, *field);
  if (value.is(Tag::kPending)) {
    return Value::pending(&suspend(Task::Kind::kApply, node, frame, {{object, value}}).result);
  }
  if (value.is(Tag::kNull)) {
    log_error(error_at(node, Fault::kEmpty,
                       fmt::format("the optional relation `{}` of `{}` is empty", node.name,
                                   describe(object)))
                  .with_help("test it with `is defined` first"),
              &instance);
    return abandon(node, frame);
  }
  return value;
}

// True from the first member on, without waiting for the relation to be complete.
Value Evaluator::is_linked(const AttributeNode& node, Frame& frame, Value object) {
  const Field* field = require_field(node, frame, object);
  if (field == nullptr) {
    return Value::failed();
  }
  Instance& instance = object.as_instance();
  const bool is_many = field->attribute->shape == Shape::kMany;
  if (is_many && std::ranges::any_of(instance.members(field->slot),
                                     [](Value member) { return member.is(Tag::kInstance); })) {
    return Value::boolean(true);
  }
  const Value value = read_field(instance, *field);
  if (value.is_ready()) {
    return operators_.is_set(value);
  }
  if (value.is(Tag::kFailed)) {
    return value;
  }
  const auto [task, waiter] = add_task(Task::Kind::kApply, node, frame, {{object, value}});
  if (is_many) {
    scheduler_.wait_for_member(waiter, store_.members(instance, *field).variable, Demand::kYes,
                               node.site);
  } else {
    await_inputs(task, waiter);
  }
  return Value::pending(&task.result);
}

Value Evaluator::report_undefined(const UndefinedNode& node, Frame& frame) {
  Diagnostic error =
      error_at(node, Fault::kNotFound, fmt::format("there is no variable `{}` here", node.name));
  if (!damage_.errors.is_long() && !damage_.abandoned_nodes.contains(&node)) {
    error.with_help(
        did_you_mean(without_qualifier(node.name), visible_names(*node.scope, node.name)));
  }
  return fail(node, frame, std::move(error));
}

Value Evaluator::satisfies(const Typedef& type, Value value) {
  auto& [known_type, known_value] =
      satisfied_[derive_identity(type.id, value.bits()) % satisfied_.size()];
  if (known_type == &type && known_value.is_same(value)) {
    return Value::boolean(true);
  }
  // A plugin in a constraint may check its own argument against the same typedef.
  if (constraint_depth_ >= values_.limits().nesting) {
    throw LimitExceeded(fmt::format("the constraint of `{}` needs itself", type.name),
                        "--max-nesting");
  }
  const Body& body = *program_.constraints[type.id];
  Frame& frame = frames_.open({nullptr, nullptr, &body, 0, body.frame_size, false});
  frame.slot(0) = value;
  ++constraint_depth_;
  const Value result = eval(*body.root, frame);
  --constraint_depth_;
  frames_.close(frame);
  if (!result.is_ready()) {
    return Value::failed();
  }
  // To inmanta-core, null is an object like any other here.
  if (!is_truthy(result) && !result.is(Tag::kNull)) {
    return Value::boolean(false);
  }
  known_type = &type;
  known_value = value;
  return Value::boolean(true);
}

}  // namespace floe
