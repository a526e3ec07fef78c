#pragma once

#include <cstdint>
#include <span>

#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/one_of.h"
#include "compiler/runtime/step.h"
#include "model/instance.h"

namespace floe::eval {

// Takes the items of a list one at a time, as they come.
struct Receiver {
  // The type of `subject` tells which, so the order is the same.
  enum class Kind : uint8_t {
    kRelation,  // Adds each to `field` of `instance`.
    kLoop,      // Runs the body of `node` for each.
    kMap,       // Starts the element of the comprehension `node` for each.
  };

  // Of conditions that were unknown. As in inmanta-core, they are passed on only at the end.
  uint32_t unknowns = 0;
  WaiterId gather = kNobody;  // The step that ends a comprehension, until it has.
  const Node* node;
  Frame* frame;
  OneOf<Instance, Promise, Receiver> subject;
  OneOf<const Field, const Members, std::span<Value>> state{};

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(subject.position()); }
  [[nodiscard]] Instance* instance() const { return subject.get<Instance>(); }
  [[nodiscard]] const Field& field() const { return *state.get<const Field>(); }
  // Only a loop has these two.
  [[nodiscard]] Promise* promises() const { return subject.get<Promise>(); }
  [[nodiscard]] const Members* first_followed() const { return state.get<const Members>(); }
  // What takes the elements of a comprehension. If that is null, they are gathered.
  [[nodiscard]] Receiver* next() const {
    return kind() == Kind::kMap ? subject.get<Receiver>() : nullptr;
  }
  [[nodiscard]] std::span<Value>* elements() const { return state.get<std::span<Value>>(); }
};
static_assert(sizeof(Receiver) == 40);

// A member on its way to a receiver.
struct Delivery {
  Receiver* receiver;
  Value item;
  Identity origin;
};

}  // namespace floe::eval
