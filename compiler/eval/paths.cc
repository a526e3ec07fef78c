#include "compiler/eval/paths.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"
#include "compiler/plan/errors.h"
#include "model/operations/text.h"
#include "model/slot.h"

namespace floe::eval {
namespace {

using Shape = Attribute::Shape;
using Tag = Value::Tag;

bool is_dot(const Node& node) { return node.op == Op::kAttribute || node.op == Op::kItself; }

Value owner_of(Machine& machine, const Node& path, Frame& frame) {
  return path.op == Op::kOwn || path.operand(0).op == Op::kSelf
             ? Value::of(frame.self)
             : peek(machine, path.operand(0), frame);
}

Location locate_in(Value owner, const Node& path) {
  if (!owner.is(Tag::kInstance)) {
    return {};
  }
  return {&owner.as_instance(), path.as<AttributeNode>().find_in(*owner.as_instance().entity)};
}

// Reports what is wrong with the last dot of a path whose object is complete.
void report_dot(Machine& machine, const Node& dot, Frame& frame) {
  const Value owner = evaluate(machine, dot.operand(0), frame);
  if (dot.op == Op::kAttribute && owner.is_ready()) {
    require_field(machine, dot.as<AttributeNode>(), frame, owner);
  }
}

[[gnu::noinline]] void report_empty(Machine& machine, const Node& path, Location optional) {
  Diagnostic error = machine.damage.error_at(
      path, Fault::kEmpty,
      fmt::format("the optional relation `{}` of `{}` is empty", optional.field->attribute->name,
                  describe(Value::of(optional.instance))));
  machine.damage.log(error.about(optional.field->attribute->name, Value::of(optional.instance))
                         .with_help("test it with `is defined` first"),
                     optional.instance);
}

// To `is defined`, an empty optional relation is null and no error.
Value read_subject(Machine& machine, const Node& subject, Frame& frame) {
  const Location location = locate(machine, subject, frame);
  return location.field == nullptr ? peek(machine, subject, frame)
                                   : read_field(machine, *location.instance, *location.field);
}

// A list is defined from its first instance on. Even so the test asks for it to be frozen until it
// gains another, as in inmanta-core.
void test_list(Machine& machine, const Node& test, Frame& frame, Location list, WaiterId user) {
  const bool has_instance = std::ranges::any_of(list.instance->members(list.field->slot),
                                                [](Value item) { return item.is(Tag::kInstance); });
  Members& members = machine.store.members(*list.instance, *list.field);
  const bool is_open = !machine.scheduler.is_complete(members.variable);
  if (has_instance) {
    frame.result_of(test) = Value::boolean(true);
  } else if (!is_open) {
    frame.result_of(test) =
        machine.operators.is_set(read_field(machine, *list.instance, *list.field));
  } else {
    Draft answer = machine.steps.open(
        {.kind = Step::Kind::kAnswer, .node = &test, .frame = &frame, .consumer = user});
    machine.streams.listen_for_instance(members, answer.id);
    machine.steps.read(answer, list.slot(), test.site, Reading::kGradual);
    machine.steps.start(answer);
  }
  if (is_open) {
    machine.controls.demand(members.variable, test.site, machine.steps.next_seniority());
  }
}

void begin_test(Machine& machine, const Node& test, Frame& frame, WaiterId user) {
  const Node& subject = resolve(test.operand(0), frame);
  if (const Location location = locate(machine, subject, frame); location.is_many()) {
    test_list(machine, test, frame, location, user);
    return;
  }
  const Value value = read_subject(machine, subject, frame);
  if (!value.is(Tag::kPending)) {
    frame.result_of(test) = value.is_ready() ? machine.operators.is_set(value) : value;
    return;
  }
  Draft answer = machine.steps.open(
      {.kind = Step::Kind::kAnswer, .node = &test, .frame = &frame, .consumer = user});
  machine.steps.read(answer, value.as_pending(), test.site);
  machine.steps.start(answer);
}

}  // namespace

bool is_complete(Machine& machine, Instance& instance, const Field& field) {
  return field.attribute->is_delayed()
             ? machine.scheduler.is_complete(machine.store.members(instance, field).variable)
             : !instance.slot(field.slot).is_unset();
}

Value read_field(Machine& machine, Instance& instance, const Field& field) {
  const Attribute& attribute = *field.attribute;
  Value& slot = instance.slot(field.slot);
  if (!attribute.is_delayed()) {
    return read_slot(slot);
  }
  Members& members = machine.store.members(instance, field);
  if (!machine.scheduler.is_complete(members.variable)) {
    return Value::pending(&slot);
  }
  if (attribute.shape == Shape::kOptional && members.size != 0) {
    return members.first;
  }
  machine.damage.note_read(attribute.relation);
  if (!members.frozen.is_ready()) {
    members.frozen =
        attribute.shape == Shape::kMany ? machine.values.list(members.view()) : Value::null();
  }
  return members.frozen;
}

void note_order(Machine& machine, const Field& field, Value value, Site read) {
  if (value.is(Tag::kList) && field.attribute->is_relation() && value.as_list().size() > 1) {
    machine.ordered_reads.emplace(field.attribute->relation, read);
  }
}

const Field* require_field(Machine& machine, const AttributeNode& node, Frame& frame, Value object,
                           std::optional<Fault> fault) {
  if (!object.is(Tag::kInstance)) [[unlikely]] {
    machine.fail(
        node, frame,
        machine.damage
            .error_at(node,
                      fault.value_or(node.op == Op::kAttribute ? Fault::kValue : Fault::kType),
                      fmt::format("only an instance has attributes, and `{}` is asked of {}",
                                  node.name, describe_with_type(object)))
            .with_help(object.is(Tag::kList) ? "go through the list with `for`" : ""));
    return nullptr;
  }
  const Entity& entity = *object.as_instance().entity;
  const Field* field = node.find_in(entity);
  if (field == nullptr) [[unlikely]] {
    machine.fail(node, frame,
                 no_attribute_error(entity, node.name, machine.program.span(node.site),
                                    fault.value_or(Fault::kNotFound)));
  }
  return field;
}

Value peek(Machine& machine, const Node& path, Frame& frame) {
  switch (path.op) {
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement:
      return read_slot(machine.frames.slot_of(path.as<VariableNode>(), frame));
    case Op::kSelf:
      return Value::of(frame.self);
    case Op::kSelfOr:
      return peek(machine, resolve(path, frame), frame);
    case Op::kItself:
      return peek(machine, path.operand(0), frame);
    case Op::kOwn:
    case Op::kAttribute:
      break;
    default:
      return Value::failed();
  }
  const Value owner = owner_of(machine, path, frame);
  const auto [instance, field] = locate_in(owner, path);
  if (field == nullptr) {
    return owner.is(Tag::kPending) ? owner : Value::failed();
  }
  const Value value = read_field(machine, *instance, *field);
  return value.is(Tag::kNull) && field->attribute->is_delayed() ? Value::failed() : value;
}

Location locate(Machine& machine, const Node& path, Frame& frame) {
  return path.op == Op::kOwn || path.op == Op::kAttribute
             ? locate_in(owner_of(machine, path, frame), path)
             : Location{};
}

// A value is missing here only if a late write has changed where the path leads.
Value read_path(Machine& machine, const Node& path, Frame& frame) {
  const auto [instance, field] = locate(machine, path, frame);
  if (field == nullptr && path.op != Op::kItself) {
    return Value::failed();
  }
  const Value value =
      field == nullptr ? peek(machine, path, frame) : read_field(machine, *instance, *field);
  if (value.is(Tag::kNull) && field != nullptr && field->attribute->is_delayed()) [[unlikely]] {
    report_empty(machine, path, {instance, field});
    return Value::failed();
  }
  if (value.is(Tag::kList) && field != nullptr) {
    note_order(machine, *field, value, path.site);
  }
  return value.is_ready() ? value : Value::failed();
}

void prepare_own_attribute(Machine& machine, const AttributeNode& node, Frame& frame, Draft& user) {
  const Location own{frame.self, node.find_in(*frame.self->entity)};
  if (!is_complete(machine, *own.instance, *own.field) && !(user.is_tentative && own.is_many())) {
    machine.steps.read(user, own.slot(), node.site);
  }
}

void prepare_dot(Machine& machine, const Node& node, Frame& frame, Draft& user,
                 Receiver* receiver) {
  Draft dot = machine.steps.open_for(user, {.kind = Step::Kind::kDot,
                                            .index = user.needs,
                                            .node = &node,
                                            .frame = &frame,
                                            .subject = receiver});
  prepare(machine, node.operand(0), frame, dot);
  machine.steps.start(dot);
}

void run_dot(Machine& machine, Step& step) {
  const Node& node = *step.node;
  const Location location = locate(machine, node, *step.frame);
  if (location.field == nullptr && !step.is_tentative) {
    report_dot(machine, node, *step.frame);
  }
  if (location.field == nullptr || (step.is_tentative && location.is_many())) {
    return;
  }
  if (step.receiver() != nullptr && location.is_many()) {
    machine.streams.follow(node, *step.frame, location, *step.receiver());
    machine.steps.wait(step.consumer, location.slot(), node.site, step.index, Reading::kGradual);
  } else if (!is_complete(machine, *location.instance, *location.field)) {
    machine.steps.wait(step.consumer, location.slot(), node.site, step.index);
  }
}

void prepare_test(Machine& machine, const Node& test, Frame& frame, Draft& user) {
  const Node& subject = resolve(test.operand(0), frame);
  if (is_dot(subject)) {
    Draft dot =
        machine.steps.open_for(user, {.kind = Step::Kind::kTest, .node = &test, .frame = &frame});
    prepare(machine, subject.operand(0), frame, dot);
    machine.steps.start(dot);
    return;
  }
  if (subject.op == Op::kUndefined) {
    report_invalid(machine, subject, frame);
  }
  ++user.needs;
  begin_test(machine, test, frame, user.id);
}

void run_test(Machine& machine, Step& step) {
  report_dot(machine, step.node->operand(0), *step.frame);
  begin_test(machine, *step.node, *step.frame, step.consumer);
}

void run_answer(Machine& machine, Step& step) {
  if (step.consumer == kNobody) {
    return;
  }
  const Value value =
      read_subject(machine, resolve(step.node->operand(0), *step.frame), *step.frame);
  step.frame->result_of(*step.node) =
      value.is_ready() ? machine.operators.is_set(value) : Value::failed();
}

void answer_early(Machine& machine, Step& step) {
  step.frame->result_of(*step.node) = Value::boolean(true);
  machine.steps.end_need(std::exchange(step.consumer, kNobody));
}

}  // namespace floe::eval
