#include "compiler/eval/writes.h"

#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/rejection.h"
#include "model/slot.h"

namespace floe::eval {
namespace {

bool streams_into(Machine& machine, const Field& field, const Node& source, Frame& frame) {
  return field.attribute->shape == Attribute::Shape::kMany &&
         machine.streams.can_stream(source, frame);
}

void keep_promise(Machine& machine, const Step& step, Instance& instance, const Field& field) {
  if (step.holds_promise) {
    machine.scheduler.keep_promise(machine.store.members(instance, field).variable);
  }
}

[[gnu::noinline]] void report(Machine& machine, const Rejection& rejection, Instance& instance,
                              const Field& written, Site site) {
  machine.secrets.note(rejection.field->attribute->name, rejection.value);
  // A constraint that could not be evaluated has said so itself.
  if (!rejection.mismatch.offender.is(Value::Tag::kFailed)) {
    machine.damage.log_rejection(explain(rejection, *written.attribute, machine.program, site),
                                 *rejection.instance, *rejection.field->attribute, site);
  }
  abandon_write(machine, instance, written, site);
}

}  // namespace

void start_write(Machine& machine, Instance& instance, const Field& field, const Node& source,
                 Frame& frame) {
  Step step{.kind = Step::Kind::kStore,
            .index = field.slot,
            .node = &source,
            .frame = &frame,
            .subject = &instance};
  Receiver* receiver = nullptr;
  if (streams_into(machine, field, source, frame)) {
    receiver = machine.values.arena().make(
        Receiver{.node = &source, .frame = &frame, .subject = &instance, .state = &field});
    step.kind = Step::Kind::kFill;
    step.subject = receiver;
  }
  Draft write = machine.steps.open(step);
  machine.streams.prepare(source, frame, write, receiver, Portion::kWhole);
  if (field.attribute->is_delayed() &&
      (write.needs != 0 || !InstanceStore::is_unnoticed(instance, field))) {
    machine.steps[write.id].holds_promise = true;
    machine.scheduler.promise(machine.store.members(instance, field).variable);
  }
  machine.steps.start(write);
  machine.foresight.watch(write.id);
}

bool is_plain_write(Machine& machine, const Instance& instance, const Field& field,
                    const Node& source, Frame& frame) {
  return needs_nothing(machine, source, frame) &&
         (!field.attribute->is_delayed() || (InstanceStore::is_unnoticed(instance, field) &&
                                             !streams_into(machine, field, source, frame)));
}

void run_store(Machine& machine, Step& step) {
  const Field& field = step.instance()->entity->fields[step.index];
  store(machine, *step.instance(), field, evaluate(machine, *step.node, *step.frame),
        step.node->site, *step.frame);
  keep_promise(machine, step, *step.instance(), field);
}

void run_fill(Machine& machine, Step& step) {
  Receiver& receiver = *step.receiver();
  machine.streams.feed(*step.node, *step.frame, receiver, Portion::kWhole);
  machine.streams.finish(receiver);
  keep_promise(machine, step, *receiver.instance(), receiver.field());
}

void store(Machine& machine, Instance& instance, const Field& field, Value value, Site site,
           Frame& frame) {
  if (!value.is_ready()) {
    abandon_write(machine, instance, field, site);
  } else if (const auto rejection = machine.store.assign(instance, field, value, site)) {
    report(machine, *rejection, instance, field, site);
  } else if (Monitor* monitor = machine.campaign.monitor) [[unlikely]] {
    monitor->on_write(instance, *field.attribute, value, site, frame);
  }
}

void link(Machine& machine, Instance& instance, const Field& field, Value member, Site site,
          Frame& frame) {
  if (const auto rejection = machine.store.link(instance, field, member, site)) {
    report(machine, *rejection, instance, field, site);
  } else if (Monitor* monitor = machine.campaign.monitor) [[unlikely]] {
    monitor->on_write(instance, *field.attribute, member, site, frame);
  }
}

void abandon_write(Machine& machine, Instance& instance, const Field& field, Site site) {
  machine.damage.abandon(instance, field, site);
  Value& slot = instance.slot(field.slot);
  if (!field.attribute->is_delayed() && slot.is_unset()) {
    fill_slot(machine.scheduler, slot, Value::failed());
  }
}

}  // namespace floe::eval
