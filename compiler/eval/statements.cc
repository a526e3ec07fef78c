#include <fmt/core.h>

#include "compiler/eval/evaluator.h"
#include "compiler/eval/rejection.h"
#include "compiler/eval/watch.h"
#include "model/cost.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/slot.h"

namespace floe {

void Evaluator::run_block(const Node& block, Frame& frame) {
  for (const Node* statement : block.operands) {
    const Watch watch(monitor_, Monitor::Activity::kStatement, program_, statement->site);
    statement_ = statement;
    ++campaign_.statements;
    step();
    eval(*statement, frame);
  }
}

void Evaluator::assign_variable(const AssignNode& node, Frame& frame, Value value) {
  Value& slot = variable_slot(*node.target, frame, globals_);
  if (slot.is_unset()) {
    fill_slot(scheduler_, slot, value);
    return;
  }
  values_.charge(slot.is_same(value) ? 0 : steps_to_read(value));
  if (slot.is_ready() && value.is_ready() && !equal(slot, value)) {
    Diagnostic error = error_at(node, Fault::kSetTwice, "this variable is set to two values");
    error.with_label(fmt::format("to {} here", describe(value)))
        .with_note(fmt::format("it is already {}", describe(slot)), program_.span(node.rival));
    log_error(std::move(error), frame.self);
  }
}

void Evaluator::assign_attribute(const AttributeNode& node, Frame& frame, Value object) {
  const Field* field = require_field(node, frame, object);
  if (field == nullptr) {
    return;
  }
  if (node.op == Op::kExtend && field->attribute->shape != Attribute::Shape::kMany) {
    fail(node, frame,
         error_at(node, Fault::kType,
                  fmt::format("`+=` needs a relation that holds a list, and `{}` is not one",
                              field->attribute->full_name()))
             .with_help("use `=`"));
    return;
  }
  assign_field(object.as_instance(), *field, node.operand(1), frame);
}

// As in inmanta-core, an assignment in a branch that is not taken must still name an attribute.
void Evaluator::check_target(const AttributeNode& target, Frame& frame) {
  const Value object = peek(target.operand(0), frame);
  if (!object.is(Value::Tag::kInstance) ||
      target.find_in(*object.as_instance().entity) == nullptr) {
    frame.keep();
    doubtful_targets_.emplace_back(&target, &frame);
  }
}

// It runs last, so that paths have their values and an assignment that did run has spoken first.
void Evaluator::report_unsound_targets() {
  absl::flat_hash_set<uint32_t> reported;
  for (const Diagnostic& error : damage_.errors.entries()) {
    reported.insert(error.span.begin);
  }
  for (const auto& [target, frame] : doubtful_targets_) {
    if (reported.contains(program_.span(target->site).begin)) {
      continue;
    }
    const size_t earlier_errors = damage_.errors.size();
    const Value object = peek(target->operand(0), *frame);
    if (object.is_ready()) {
      require_field(*target, *frame, object);
    } else if (object.is(Value::Tag::kFailed)) {
      eval(target->operand(0), *frame);
    }
    if (damage_.errors.size() != earlier_errors) {
      damage_.errors.last().with_note("that is an error even in a branch that is not taken");
    }
  }
}

void Evaluator::assign_field(Instance& instance, const Field& field, const Node& source,
                             Frame& frame) {
  if (field.attribute->shape == Attribute::Shape::kMany) {
    Sink relation{.kind = Sink::Kind::kRelation,
                  .node = &source,
                  .frame = &frame,
                  .instance = &instance,
                  .field = &field};
    feed(source, frame, relation, Portion::kWhole);
    return;
  }
  const Value value = eval(source, frame);
  if (!value.is(Value::Tag::kPending)) {
    store(instance, field, value, source.site);
    return;
  }
  suspend(Task::Kind::kStore, source, frame, {{Value::of(&instance), value}}).field = &field;
  if (field.attribute->is_delayed()) {
    scheduler_.promise(store_.members(instance, field).variable);
  }
}

void Evaluator::store(Instance& instance, const Field& field, Value value, Site site) {
  if (!value.is_ready()) {
    abandon_write(instance, field);
  } else if (const auto rejection = store_.assign(instance, field, value, site)) {
    report_rejection(*rejection, field, site);
    abandon_write(instance, field);
  }
}

void Evaluator::report_rejection(const Rejection& rejection, const Field& written, Site site) {
  // A constraint that could not be evaluated has said so itself.
  if (!rejection.mismatch.offender.is(Value::Tag::kFailed)) {
    log_error(explain(rejection, *written.attribute, program_, site), rejection.instance,
              rejection.field->attribute);
  }
}

void Evaluator::abandon_write(Instance& instance, const Field& field) {
  damage_.abandoned_writes.insert(field.attribute);
  Value& slot = instance.slot(field.slot);
  if (!field.attribute->is_delayed() && slot.is_unset()) {
    fill_slot(scheduler_, slot, Value::failed());
  }
}

}  // namespace floe
