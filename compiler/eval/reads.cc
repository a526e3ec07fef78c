#include "compiler/eval/reads.h"

#include <fmt/core.h>

#include "compiler/eval/error_state.h"
#include "model/instance_store.h"
#include "model/operations/text.h"
#include "model/slot.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {
namespace {

using Shape = Attribute::Shape;
using Tag = Value::Tag;

Location locate_in(Value owner, const Node& path) {
  if (!owner.is(Tag::kInstance)) {
    return {};
  }
  return {&owner.as_instance(), path.as<AttributeNode>().find_in(*owner.as_instance().entity)};
}

}  // namespace

bool Reads::is_complete(Instance& instance, const Field& field) {
  return field.attribute->is_delayed()
             ? parts_.scheduler.is_complete(parts_.store.members(instance, field).variable)
             : !instance.slot(field.slot).is_unset();
}

Value Reads::read_field(Instance& instance, const Field& field) {
  const Attribute& attribute = *field.attribute;
  Value& slot = instance.slot(field.slot);
  if (!attribute.is_delayed()) {
    return read_slot(slot);
  }
  Members& members = parts_.store.members(instance, field);
  if (!parts_.scheduler.is_complete(members.variable)) {
    return Value::pending(&slot);
  }
  if (attribute.shape == Shape::kOptional && members.size != 0) {
    return members.first;
  }
  parts_.errors.note_read(attribute.relation);
  if (!members.frozen.is_ready()) {
    members.frozen =
        attribute.shape == Shape::kMany ? parts_.values.list(members.view()) : Value::null();
  }
  return members.frozen;
}

Value Reads::peek(const Node& path, Frame& frame) {
  switch (path.op) {
    case Op::kLocal:
    case Op::kGlobal:
    case Op::kElement:
      return read_slot(parts_.frames.slot_of(path.as<VariableNode>(), frame));
    case Op::kSelf:
      return Value::of(frame.self);
    case Op::kSelfOr:
      return peek(resolve(path, frame), frame);
    case Op::kItself:
      return peek(path.operand(0), frame);
    case Op::kOwn:
    case Op::kAttribute:
      break;
    default:
      return Value::failed();
  }
  const Value owner = owner_of(path, frame);
  const auto [instance, field] = locate_in(owner, path);
  if (field == nullptr) {
    return owner.is(Tag::kPending) ? owner : Value::failed();
  }
  const Value value = read_field(*instance, *field);
  return value.is(Tag::kNull) && field->attribute->is_delayed() ? Value::failed() : value;
}

Location Reads::locate(const Node& path, Frame& frame) {
  return path.op == Op::kOwn || path.op == Op::kAttribute ? locate_in(owner_of(path, frame), path)
                                                          : Location{};
}

// A value is missing here only if a late write has changed where the path leads.
Value Reads::read_path(const Node& path, Frame& frame) {
  const auto [instance, field] = locate(path, frame);
  if (field == nullptr && path.op != Op::kItself) {
    return Value::failed();
  }
  const Value value = field == nullptr ? peek(path, frame) : read_field(*instance, *field);
  if (value.is(Tag::kNull) && field != nullptr && field->attribute->is_delayed()) [[unlikely]] {
    report_empty(path, {instance, field});
    return Value::failed();
  }
  if (value.is(Tag::kList) && field != nullptr) {
    note_order(*field, value, path.site);
  }
  return value.is_ready() ? value : Value::failed();
}

Value Reads::read_subject(const Node& subject, Frame& frame) {
  const Location location = locate(subject, frame);
  return location.field == nullptr ? peek(subject, frame)
                                   : read_field(*location.instance, *location.field);
}

void Reads::note_order(const Field& field, Value value, Site read) {
  if (value.is(Tag::kList) && field.attribute->is_relation() && value.as_list().size() > 1) {
    ordered_.emplace(field.attribute->relation, read);
  }
}

Value Reads::owner_of(const Node& path, Frame& frame) {
  return path.op == Op::kOwn || path.operand(0).op == Op::kSelf ? Value::of(frame.self)
                                                                : peek(path.operand(0), frame);
}

void Reads::report_empty(const Node& path, Location optional) {
  Diagnostic error = parts_.errors.error_at(
      path, Fault::kEmpty,
      fmt::format("the optional relation `{}` of `{}` is empty", optional.field->attribute->name,
                  describe(Value::of(optional.instance))));
  parts_.errors.log(error.about(optional.field->attribute->name, Value::of(optional.instance))
                        .with_help("test it with `is defined` first"),
                    optional.instance);
}

Value Reads::read_for_plugin(Instance& instance, const Field& field, Site site) {
  if (field.attribute->is_relation()) {
    parts_.is_read[static_cast<uint32_t>(field.attribute->relation)] = true;
  }
  const Value value = read_field(instance, field);
  note_order(field, value, site);
  return value;
}

}  // namespace floe::eval
