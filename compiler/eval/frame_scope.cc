#include "compiler/eval/frame_scope.h"

#include "model/slot.h"

namespace floe::eval {

std::optional<Value> FrameScope::lookup(std::string_view name) {
  if (const Place local = find_in_blocks(*node_.scope, name); local.variable != nullptr) {
    return read_variable(local);
  }
  if (frame_.self != nullptr && name == "self") {
    return Value::of(frame_.self);
  }
  if (const Field* field = frame_.self == nullptr ? nullptr : frame_.self->entity->find(name)) {
    return reads_.read_for_plugin(*frame_.self, *field, node_.site);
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
  Frame& home = place.is_global ? globals_ : frame_.up(place.hops);
  return read_slot(home.slot(place.variable->slot));
}

}  // namespace floe::eval
