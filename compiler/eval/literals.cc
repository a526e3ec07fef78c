#include "compiler/eval/literals.h"

#include <absl/container/inlined_vector.h>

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

Literals::Literals(const Schema& schema, ValueArena& values, bool can_change)
    : values_(values), can_change_(can_change) {
  if (!can_change) {
    return;
  }
  for (const Attribute& attribute : schema.attributes) {
    if (attribute.default_value.is(Value::Tag::kList)) {
      copies_.emplace(attribute.default_value.bits(), Value());
    }
  }
}

Value Literals::use_copy(Value constant) {
  if (const auto known = copies_.find(constant.bits()); known != copies_.end()) {
    return known->second.is_unset() ? copy(constant, values_) : known->second;
  }
  return copies_.emplace(constant.bits(), copy(constant, values_)).first->second;
}

}  // namespace floe::eval
