#include "compiler/eval/statements.h"

#include <fmt/core.h>

#include <utility>

#include "compiler/eval/checks.h"
#include "compiler/eval/compile_state.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/promises.h"
#include "compiler/eval/secret_values.h"
#include "compiler/eval/streams.h"
#include "compiler/eval/writes.h"
#include "compiler/foresight/foresight.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/receiver.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/slot.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {
namespace {

using Tag = Value::Tag;

}  // namespace

void Statements::start_statement(const Node& statement, Frame& frame) {
  if (statement.op == Op::kBlock) {
    parts_.compile.statements += statement.operands.size();
    for (const Node* inner : statement.operands) {
      start_statement(*inner, frame);
    }
    return;
  }
  Step step{.kind = Step::Kind::kStatement, .node = &statement, .frame = &frame};
  Receiver* loop = nullptr;
  if (statement.op == Op::kCall) {
    step.kind = Step::Kind::kCall;  // A step that only drops its result would change no order.
  } else if (statement.op == Op::kIf) {
    const Targets targets = statement.as<IfNode>().targets;
    const bool is_brief =
        !targets.empty() && parts_.expressions.needs_nothing(statement.operand(0), frame);
    step.subject = parts_.promises.make(targets, frame, is_brief);
  } else if (statement.op == Op::kFor) {
    loop = parts_.values.arena().make(
        Receiver{.node = &statement,
                 .frame = &frame,
                 .subject = parts_.promises.make(statement.as<LoopNode>().targets, frame, false)});
    step.subject = loop;
  }

  Draft draft = parts_.steps.open(step);
  if (statement.op == Op::kCall || statement.op > Op::kBlock) {
    for (const Node* operand : statement.operands.first(statement.strict)) {
      parts_.streams.prepare(*operand, frame, draft, loop, Portion::kWhole);
    }
  } else {
    parts_.expressions.prepare(statement, frame, draft);
  }
  parts_.steps.start(draft);
  parts_.foresight.track(draft.id);
}

void Statements::run_statement(Step& step) {
  const Node& node = *step.node;
  Frame& frame = *step.frame;
  switch (node.op) {
    case Op::kAssignVariable:
      assign_variable(node.as<AssignNode>(), frame,
                      parts_.expressions.evaluate(node.operand(0), frame));
      break;
    case Op::kAssignAttribute:
    case Op::kExtend:
      assign_attribute(node.as<AttributeNode>(), frame,
                       parts_.expressions.evaluate(node.operand(0), frame));
      break;
    case Op::kIf:
      parts_.promises.keep(step.promises());
      run_if(node, frame);
      break;
    case Op::kFor:
      parts_.promises.keep(step.receiver()->promises());
      parts_.streams.feed(node.operand(0), frame, *step.receiver(), Portion::kWhole);
      break;
    case Op::kAnnotation:
      if (parts_.expressions.evaluate(node.operand(0), frame).is(Tag::kUnknown)) {
        parts_.errors.fail(node, frame, Fault::kType, "an annotation cannot be unknown");
      }
      break;
    default:
      parts_.expressions.evaluate(node, frame);
  }
}

void Statements::assign_variable(const AssignNode& node, Frame& frame, Value value) {
  parts_.secrets.note_assignment(node, value);
  Value& slot = parts_.frames.slot_of(*node.target, frame);
  if (slot.is_unset()) {
    if (Monitor* monitor = parts_.compile.monitor) [[unlikely]] {
      monitor->on_assign(node, value, frame);
    }
    fill_slot(parts_.scheduler, slot, value);
    return;
  }
  if (slot.is_ready() && value.is_ready() && !equal(slot, value, parts_.values)) {
    Diagnostic error =
        parts_.errors.error_at(node, Fault::kSetTwice, "this variable is set to two values");
    Site rival = node.rival;
    if (const auto& sites = parts_.program.qualified_assignments;
        rival == Site{} && node.target->op == Op::kGlobal && sites.contains(node.target->slot)) {
      rival = sites.at(node.target->slot);
    }
    error.about("", slot, value)
        .with_label(fmt::format("to {} here", describe(value)))
        .with_note(fmt::format("it is already {}", describe(slot)), parts_.program.span(rival));
    parts_.errors.log(std::move(error), frame.self);
  }
}

void Statements::assign_attribute(const AttributeNode& node, Frame& frame, Value object) {
  if (!object.is_ready()) {
    parts_.errors.abandon(node);
    return;
  }
  const Field* field = require_field(parts_.errors, node, frame, object);
  if (field == nullptr) {
    return;
  }
  if (node.op == Op::kExtend && field->attribute->shape != Attribute::Shape::kMany) {
    parts_.errors.fail(
        node, frame,
        parts_.errors
            .error_at(node, Fault::kType,
                      fmt::format("`+=` needs a relation that holds a list, and `{}` is not one",
                                  field->attribute->full_name()))
            .with_help("use `=`"));
    return;
  }
  parts_.writes.start_write(object.as_instance(), *field, node.operand(1), frame);
}

void Statements::run_if(const Node& node, Frame& frame) {
  const Value truth = require_condition(parts_.errors, node, node.operand(0), frame,
                                        parts_.expressions.evaluate(node.operand(0), frame));
  if (truth.is(Tag::kBool)) {
    start_statement(node.operand(truth.as_bool() ? 1 : 2), frame);
  }
}

}  // namespace floe::eval
