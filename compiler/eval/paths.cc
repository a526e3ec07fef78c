#include "compiler/eval/paths.h"

#include <algorithm>
#include <utility>

#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/streams.h"
#include "compiler/runtime/operators.h"
#include "model/instance_store.h"
#include "scheduler/controls.h"
#include "scheduler/scheduler.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

bool is_dot(const Node& node) { return node.op == Op::kAttribute || node.op == Op::kItself; }

}  // namespace

void Paths::prepare_own_attribute(const AttributeNode& node, Frame& frame, Draft& user) {
  const Location own{frame.self, node.find_in(*frame.self->entity)};
  if (!parts_.reads.is_complete(*own.instance, *own.field) &&
      !(user.is_tentative && own.is_many())) {
    parts_.steps.read(user, own.slot(), node.site);
  }
}

void Paths::prepare_dot(const Node& node, Frame& frame, Draft& user, Receiver* receiver) {
  Draft dot = parts_.steps.open_for(user, {.kind = Step::Kind::kDot,
                                           .index = user.needs,
                                           .node = &node,
                                           .frame = &frame,
                                           .subject = receiver});
  parts_.expressions.prepare(node.operand(0), frame, dot);
  parts_.steps.start(dot);
}

void Paths::run_dot(Step& step) {
  const Node& node = *step.node;
  const Location location = parts_.reads.locate(node, *step.frame);
  if (location.field == nullptr && !step.is_tentative) {
    report_dot(node, *step.frame);
  }
  if (location.field == nullptr || (step.is_tentative && location.is_many())) {
    return;
  }
  if (step.receiver() != nullptr && location.is_many()) {
    parts_.streams.follow(node, *step.frame, location, *step.receiver());
    parts_.steps.wait(step.consumer, location.slot(), node.site, step.index, Reading::kGradual);
  } else if (!parts_.reads.is_complete(*location.instance, *location.field)) {
    parts_.steps.wait(step.consumer, location.slot(), node.site, step.index);
  }
}

void Paths::prepare_test(const Node& test, Frame& frame, Draft& user) {
  const Node& subject = resolve(test.operand(0), frame);
  if (is_dot(subject)) {
    Draft dot =
        parts_.steps.open_for(user, {.kind = Step::Kind::kTest, .node = &test, .frame = &frame});
    parts_.expressions.prepare(subject.operand(0), frame, dot);
    parts_.steps.start(dot);
    return;
  }
  if (subject.op == Op::kUndefined) {
    report_invalid(parts_.errors, subject, frame);
  }
  ++user.needs;
  begin_test(test, frame, user.id);
}

void Paths::run_test(Step& step) {
  report_dot(step.node->operand(0), *step.frame);
  begin_test(*step.node, *step.frame, step.consumer);
}

void Paths::run_answer(Step& step) {
  if (step.consumer == kNobody) {
    return;
  }
  const Value value =
      parts_.reads.read_subject(resolve(step.node->operand(0), *step.frame), *step.frame);
  step.frame->result_of(*step.node) =
      value.is_ready() ? parts_.operators.is_set(value) : Value::failed();
}

void Paths::answer_early(Step& step) {
  step.frame->result_of(*step.node) = Value::boolean(true);
  parts_.steps.end_need(std::exchange(step.consumer, kNobody));
}

// Reports what is wrong with the last dot of a path whose object is complete.
void Paths::report_dot(const Node& dot, Frame& frame) {
  const Value owner = parts_.expressions.evaluate(dot.operand(0), frame);
  if (dot.op == Op::kAttribute && owner.is_ready()) {
    require_field(parts_.errors, dot.as<AttributeNode>(), frame, owner);
  }
}

// A list is defined from its first instance on. Even so the test asks for it to be frozen until it
// gains another, as in inmanta-core.
void Paths::test_list(const Node& test, Frame& frame, Location list, WaiterId user) {
  const bool has_instance = std::ranges::any_of(list.instance->members(list.field->slot),
                                                [](Value item) { return item.is(Tag::kInstance); });
  Members& members = parts_.store.members(*list.instance, *list.field);
  const bool is_open = !parts_.scheduler.is_complete(members.variable);
  if (has_instance) {
    frame.result_of(test) = Value::boolean(true);
  } else if (!is_open) {
    frame.result_of(test) =
        parts_.operators.is_set(parts_.reads.read_field(*list.instance, *list.field));
  } else {
    Draft answer = parts_.steps.open(
        {.kind = Step::Kind::kAnswer, .node = &test, .frame = &frame, .consumer = user});
    parts_.streams.listen_for_instance(members, answer.id);
    parts_.steps.read(answer, list.slot(), test.site, Reading::kGradual);
    parts_.steps.start(answer);
  }
  if (is_open) {
    parts_.controls.demand(members.variable, test.site, parts_.steps.next_seniority());
  }
}

void Paths::begin_test(const Node& test, Frame& frame, WaiterId user) {
  const Node& subject = resolve(test.operand(0), frame);
  if (const Location location = parts_.reads.locate(subject, frame); location.is_many()) {
    test_list(test, frame, location, user);
    return;
  }
  const Value value = parts_.reads.read_subject(subject, frame);
  if (!value.is(Tag::kPending)) {
    frame.result_of(test) = value.is_ready() ? parts_.operators.is_set(value) : value;
    return;
  }
  Draft answer = parts_.steps.open(
      {.kind = Step::Kind::kAnswer, .node = &test, .frame = &frame, .consumer = user});
  parts_.steps.read(answer, value.as_pending(), test.site);
  parts_.steps.start(answer);
}

}  // namespace floe::eval
