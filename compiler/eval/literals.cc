#include "compiler/eval/literals.h"

#include <absl/container/inlined_vector.h>

#include "compiler/eval/machine.h"

namespace floe::eval {
namespace {

// Strings cannot change, so the copy shares them.
Value copy(Value value, ValueArena& values) {
  if (value.is(Value::Tag::kList)) {
    absl::InlinedVector<Value, 8> items;
    for (const Value item : value.as_list()) {
      items.push_back(copy(item, values));
    }
    return values.list(items);
  }
  if (value.is(Value::Tag::kDict)) {
    absl::InlinedVector<Dict::Entry, 8> entries;
    for (const auto& [key, item] : value.as_dict().entries()) {
      entries.push_back({key, copy(item, values)});
    }
    return values.dict(entries);
  }
  return value;
}

}  // namespace

Value use_literal(Machine& machine, Value literal) {
  return machine.campaign.copies_literals ? copy(literal, machine.values) : literal;
}

}  // namespace floe::eval
