#pragma once

#include <cassert>
#include <utility>

#include "model/value.h"
#include "scheduler/scheduler.h"

// A slot is a Value that is written once: a variable, an attribute, a result. The scheduler hears
// of one only if something has to wait for it.
namespace floe {

// The slot's value or failure, or else a promise of it.
inline Value read_slot(Value& slot) { return slot.is_unset() ? Value::pending(&slot) : slot; }

// The variable that completes when an unset slot is written.
inline VariableId variable_of(Scheduler& scheduler, Value& slot) {
  assert(slot.is_unset());
  if (slot.is(Value::Tag::kUnset)) {
    slot = Value::awaited(scheduler.add_variable());
  }
  return slot.as_awaited();
}

// For a slot that has been written, and held `before` until then.
inline void wake_readers(Scheduler& scheduler, Value before) {
  assert(before.is_unset());
  if (before.is(Value::Tag::kAwaited)) {
    scheduler.set(before.as_awaited());
  }
}

// Writes a value or a failure to an unset slot.
inline void fill_slot(Scheduler& scheduler, Value& slot, Value value) {
  wake_readers(scheduler, std::exchange(slot, value));
}

}  // namespace floe
