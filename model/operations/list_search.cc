#include "model/operations/list_search.h"

#include <algorithm>

#include "model/cost.h"
#include "model/operations/equality.h"

namespace floe {
namespace {

using Tag = Value::Tag;

constexpr size_t kShortestHashed = 64;
constexpr uint32_t kScansBeforeHashing = 16;
constexpr size_t kComparisonsPerStep = 16;

// Such a value equals no other of these but one with the same bits or text.
bool is_hashable(Value value) {
  return value.is(Tag::kInteger) || value.is(Tag::kInstance) || value.is(Tag::kNull) ||
         (value.is(Tag::kString) && value.is_plain());
}

}  // namespace

Value ListSearch::find(Value list, Value item) {
  const Table* table =
      list.as_list().size() >= kShortestHashed && is_hashable(item) ? table_of(list) : nullptr;
  if (table == nullptr) {
    return scan(list.as_list(), item);
  }
  values_.charge(steps_to_read(item));
  return Value::boolean(item.is(Tag::kString) ? table->strings.contains(item.as_string())
                                              : table->others.contains(item.bits()));
}

size_t ListSearch::memory_bytes() const {
  size_t bytes = 0;
  for (const Table& table : tables_) {
    bytes += (table.strings.capacity() * sizeof(std::string_view)) +
             (table.others.capacity() * sizeof(uint64_t));
  }
  return bytes;
}

const ListSearch::Table* ListSearch::table_of(Value list) {
  const Value* const items = list.as_list().data();
  auto* const found = std::find_if(tables_.begin(), tables_.end() - 1,
                                   [&](const Table& table) { return table.items == items; });
  std::rotate(tables_.begin(), found, found + 1);
  Table& table = tables_.front();
  if (table.items != items) {
    table = {items};
  }
  if (++table.searches == kScansBeforeHashing && std::ranges::all_of(list.as_list(), is_hashable)) {
    for (const Value item : list.as_list()) {
      values_.charge(1 + steps_to_read(item));
      if (item.is(Tag::kString)) {
        table.strings.insert(item.as_string());
      } else {
        table.others.insert(item.bits());
      }
    }
    table.is_filled = true;
  }
  return table.is_filled ? &table : nullptr;
}

Value ListSearch::scan(std::span<const Value> items, Value item) {
  const auto found =
      std::ranges::find_if(items, [&](Value other) { return equal(other, item, values_); });
  values_.charge((found - items.begin()) / kComparisonsPerStep);
  if (found != items.end()) {
    return Value::boolean(true);
  }
  const bool has_unknown =
      std::ranges::any_of(items, [](Value other) { return other.is(Tag::kUnknown); });
  return has_unknown ? values_.unknown() : Value::boolean(false);
}

}  // namespace floe
