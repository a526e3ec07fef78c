#include "compiler/eval/statements.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/eval/choices.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/paths.h"
#include "compiler/eval/writes.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/slot.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

void assign_variable(Machine& machine, const AssignNode& node, Frame& frame, Value value) {
  machine.secrets.note_assignment(node, value);
  Value& slot = machine.frames.slot_of(*node.target, frame);
  if (slot.is_unset()) {
    if (Monitor* monitor = machine.campaign.monitor) [[unlikely]] {
      monitor->on_assign(node, value, frame);
    }
    fill_slot(machine.scheduler, slot, value);
    return;
  }
  if (slot.is_ready() && value.is_ready() && !equal(slot, value, machine.values)) {
    Diagnostic error =
        machine.damage.error_at(node, Fault::kSetTwice, "this variable is set to two values");
    Site rival = node.rival;
    if (const auto& sites = machine.program.qualified_assignments;
        rival == Site{} && node.target->op == Op::kGlobal && sites.contains(node.target->slot)) {
      rival = sites.at(node.target->slot);
    }
    error.about("", slot, value)
        .with_label(fmt::format("to {} here", describe(value)))
        .with_note(fmt::format("it is already {}", describe(slot)), machine.program.span(rival));
    machine.damage.log(std::move(error), frame.self);
  }
}

void assign_attribute(Machine& machine, const AttributeNode& node, Frame& frame, Value object) {
  if (!object.is_ready()) {
    machine.damage.abandon(node);
    return;
  }
  const Field* field = require_field(machine, node, frame, object);
  if (field == nullptr) {
    return;
  }
  if (node.op == Op::kExtend && field->attribute->shape != Attribute::Shape::kMany) {
    machine.fail(
        node, frame,
        machine.damage
            .error_at(node, Fault::kType,
                      fmt::format("`+=` needs a relation that holds a list, and `{}` is not one",
                                  field->attribute->full_name()))
            .with_help("use `=`"));
    return;
  }
  start_write(machine, object.as_instance(), *field, node.operand(1), frame);
}

void run_if(Machine& machine, const Node& node, Frame& frame) {
  const Value truth = require_condition(machine, node, node.operand(0), frame,
                                        evaluate(machine, node.operand(0), frame));
  if (truth.is(Tag::kBool)) {
    start_statement(machine, node.operand(truth.as_bool() ? 1 : 2), frame);
  }
}

}  // namespace

void start_statement(Machine& machine, const Node& statement, Frame& frame) {
  if (statement.op == Op::kBlock) {
    machine.campaign.statements += statement.operands.size();
    for (const Node* inner : statement.operands) {
      start_statement(machine, *inner, frame);
    }
    return;
  }
  Step step{.kind = Step::Kind::kStatement, .node = &statement, .frame = &frame};
  Receiver* loop = nullptr;
  if (statement.op == Op::kCall) {
    step.kind = Step::Kind::kCall;  // A step that only drops its result would change no order.
  } else if (statement.op == Op::kIf) {
    const Targets targets = statement.as<IfNode>().targets;
    const bool is_brief = !targets.empty() && needs_nothing(machine, statement.operand(0), frame);
    step.subject = machine.promises.make(targets, frame, is_brief);
  } else if (statement.op == Op::kFor) {
    loop = machine.values.arena().make(
        Receiver{.node = &statement,
                 .frame = &frame,
                 .subject = machine.promises.make(statement.as<LoopNode>().targets, frame, false)});
    step.subject = loop;
  }

  Draft draft = machine.steps.open(step);
  if (statement.op == Op::kCall || statement.op > Op::kBlock) {
    for (const Node* operand : statement.operands.first(statement.strict)) {
      machine.streams.prepare(*operand, frame, draft, loop, Portion::kWhole);
    }
  } else {
    prepare(machine, statement, frame, draft);
  }
  machine.steps.start(draft);
  machine.foresight.watch(draft.id);
}

void run_statement(Machine& machine, Step& step) {
  const Node& node = *step.node;
  Frame& frame = *step.frame;
  switch (node.op) {
    case Op::kAssignVariable:
      assign_variable(machine, node.as<AssignNode>(), frame,
                      evaluate(machine, node.operand(0), frame));
      break;
    case Op::kAssignAttribute:
    case Op::kExtend:
      assign_attribute(machine, node.as<AttributeNode>(), frame,
                       evaluate(machine, node.operand(0), frame));
      break;
    case Op::kIf:
      machine.promises.keep(step.promises());
      run_if(machine, node, frame);
      break;
    case Op::kFor:
      machine.promises.keep(step.receiver()->promises());
      machine.streams.feed(node.operand(0), frame, *step.receiver(), Portion::kWhole);
      break;
    case Op::kAnnotation:
      if (evaluate(machine, node.operand(0), frame).is(Tag::kUnknown)) {
        machine.fail(node, frame, Fault::kType, "an annotation cannot be unknown");
      }
      break;
    default:
      evaluate(machine, node, frame);
  }
}

}  // namespace floe::eval
