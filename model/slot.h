#pragma once

#include "model/value.h"
#include "scheduler/scheduler.h"

// A slot is a Value that is written once: a variable, an attribute, a result. The scheduler hears
// of one only if something has to wait for it.
namespace floe {

// The slot's value or failure, or else a promise of it.
inline Value read_slot(Value& slot) { return slot.is_unset() ? Value::pending(&slot) : slot; }

// Blocks `waiter` on an unset slot.
inline void await_slot(Scheduler& scheduler, WaiterId waiter, Value& slot, Site site) {
  if (slot.is(Value::Tag::kUnset)) {
    slot = Value::awaited(scheduler.add_variable());
  }
  scheduler.wait_for(waiter, slot.as_awaited(), site);
}

// Writes a value or a failure to an unset slot.
inline void fill_slot(Scheduler& scheduler, Value& slot, Value value) {
  if (slot.is(Value::Tag::kAwaited)) {
    scheduler.set(slot.as_awaited());
  }
  slot = value;
}

}  // namespace floe
