#include "compiler/eval/frame_scope.h"

#include "compiler/eval/machine.h"
#include "compiler/eval/paths.h"
#include "model/slot.h"

namespace floe::eval {

Value read_for_plugin(Machine& machine, Instance& instance, const Field& field, Site site) {
  if (field.attribute->is_relation()) {
    machine.campaign.is_read[static_cast<uint32_t>(field.attribute->relation)] = true;
  }
  const Value value = read_field(machine, instance, field);
  note_order(machine, field, value, site);
  return value;
}

std::optional<Value> FrameScope::lookup(std::string_view name) {
  if (const Place local = find_in_blocks(*node_.scope, name); local.variable != nullptr) {
    return read_variable(local);
  }
  if (frame_.self != nullptr && name == "self") {
    return Value::of(frame_.self);
  }
  if (const Field* field = frame_.self == nullptr ? nullptr : frame_.self->entity->find(name)) {
    return read_for_plugin(machine_, *frame_.self, *field, node_.site);
  }
  return read_variable(find_at_top_level(*node_.scope, name));
}

Instance* FrameScope::owner_of(std::string_view name) const {
  const bool is_attribute = frame_.self != nullptr && name != "self" &&
                            find_in_blocks(*node_.scope, name).variable == nullptr &&
                            frame_.self->entity->find(name) != nullptr;
  return is_attribute ? frame_.self : nullptr;
}

std::optional<Value> FrameScope::read_variable(const Place& place) {
  if (place.variable == nullptr) {
    return std::nullopt;
  }
  Frame& home = place.is_global ? machine_.frames.globals() : frame_.up(place.hops);
  return read_slot(home.slot(place.variable->slot));
}

}  // namespace floe::eval
