#include "compiler/eval/writes.h"

#include "compiler/eval/compile_state.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/rejection.h"
#include "compiler/eval/secret_values.h"
#include "compiler/eval/streams.h"
#include "compiler/foresight/foresight.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/receiver.h"
#include "model/slot.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

void Writes::start_write(Instance& instance, const Field& field, const Node& source, Frame& frame) {
  Step step{.kind = Step::Kind::kStore,
            .index = field.slot,
            .node = &source,
            .frame = &frame,
            .subject = &instance};
  Receiver* receiver = nullptr;
  if (streams_into(field, source, frame)) {
    receiver = parts_.values.arena().make(
        Receiver{.node = &source, .frame = &frame, .subject = &instance, .state = &field});
    step.kind = Step::Kind::kFill;
    step.subject = receiver;
  }
  Draft write = parts_.steps.open(step);
  parts_.streams.prepare(source, frame, write, receiver, Portion::kWhole);
  if (field.attribute->is_delayed() &&
      (write.needs != 0 || !InstanceStore::is_unnoticed(instance, field))) {
    parts_.steps[write.id].holds_promise = true;
    parts_.scheduler.promise(parts_.store.members(instance, field).variable);
  }
  parts_.steps.start(write);
  parts_.foresight.track(write.id);
}

bool Writes::is_plain_write(const Instance& instance, const Field& field, const Node& source,
                            Frame& frame) {
  return parts_.expressions.needs_nothing(source, frame) &&
         (!field.attribute->is_delayed() ||
          (InstanceStore::is_unnoticed(instance, field) && !streams_into(field, source, frame)));
}

void Writes::run_store(Step& step) {
  const Field& field = step.instance()->entity->fields[step.index];
  store(*step.instance(), field, parts_.expressions.evaluate(*step.node, *step.frame),
        step.node->site, *step.frame);
  keep_promise(step, *step.instance(), field);
}

void Writes::run_fill(Step& step) {
  Receiver& receiver = *step.receiver();
  parts_.streams.feed(*step.node, *step.frame, receiver, Portion::kWhole);
  parts_.streams.finish(receiver);
  keep_promise(step, *receiver.instance(), receiver.field());
}

void Writes::store(Instance& instance, const Field& field, Value value, Site site, Frame& frame) {
  if (!value.is_ready()) {
    abandon_write(instance, field, site);
  } else if (const auto rejection = parts_.store.assign(instance, field, value, site)) {
    report(*rejection, instance, field, site);
  } else if (Monitor* monitor = parts_.compile.monitor) [[unlikely]] {
    monitor->on_write(instance, *field.attribute, value, site, frame);
  }
}

void Writes::link(Instance& instance, const Field& field, Value member, Site site, Frame& frame) {
  if (const auto rejection = parts_.store.link(instance, field, member, site)) {
    report(*rejection, instance, field, site);
  } else if (Monitor* monitor = parts_.compile.monitor) [[unlikely]] {
    monitor->on_write(instance, *field.attribute, member, site, frame);
  }
}

void Writes::abandon_write(Instance& instance, const Field& field, Site site) {
  parts_.errors.abandon(instance, field, site);
  Value& slot = instance.slot(field.slot);
  if (!field.attribute->is_delayed() && slot.is_unset()) {
    fill_slot(parts_.scheduler, slot, Value::failed());
  }
}

bool Writes::streams_into(const Field& field, const Node& source, Frame& frame) {
  return field.attribute->shape == Attribute::Shape::kMany &&
         parts_.streams.can_stream(source, frame);
}

void Writes::keep_promise(const Step& step, Instance& instance, const Field& field) {
  if (step.holds_promise) {
    parts_.scheduler.keep_promise(parts_.store.members(instance, field).variable);
  }
}

void Writes::report(const Rejection& rejection, Instance& instance, const Field& written,
                    Site site) {
  parts_.secrets.note(rejection.field->attribute->name, rejection.value);
  // A constraint that could not be evaluated has said so itself.
  if (!rejection.mismatch.offender.is(Value::Tag::kFailed)) {
    parts_.errors.log_rejection(explain(rejection, *written.attribute, parts_.program, site),
                                *rejection.instance, *rejection.field->attribute, site);
  }
  abandon_write(instance, written, site);
}

}  // namespace floe::eval
