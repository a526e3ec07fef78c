#pragma once

#include <absl/container/flat_hash_set.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// The language's `item in list`. A long list that is searched again and again gets a hash table.
class ListSearch {
 public:
  explicit ListSearch(ValueArena& values) : values_(values) {}

  // True, false, or unknown if the item may be one of the list's unknowns.
  Value find(Value list, Value item);
  [[nodiscard]] size_t memory_bytes() const;

 private:
  struct Table {
    const Value* items = nullptr;  // They tell lists apart, also one whose contents were replaced.
    uint32_t searches = 0;
    bool is_filled = false;
    absl::flat_hash_set<std::string_view> strings{};
    absl::flat_hash_set<uint64_t> others{};  // By their bits.
  };

  // Null if the list has none yet, or can have none.
  const Table* table_of(Value list);
  Value scan(std::span<const Value> items, Value item);

  ValueArena& values_;
  std::array<Table, 8> tables_;  // The one that was used last comes first.
};

}  // namespace floe
