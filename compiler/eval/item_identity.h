#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "model/operations/equality.h"
#include "model/value.h"
#include "scheduler/ids.h"

// Names each turn of a loop in a way that holds across attempts. An item's position may differ
// between them, so it is known by its value, and by how many equal ones came before it.
namespace floe::eval {

// It stays the same if another body is planned again.
inline Identity origin_of(const Node& source, const Frame& frame) {
  const uint32_t place =
      static_cast<uint32_t>(source.site) - static_cast<uint32_t>(frame.body->first_site);
  return derive_identity(frame.identity, uint64_t{frame.body->id} << 32 | place);
}

// A large item is known by its size alone, so that each turn of a loop costs the same.
inline uint64_t item_hash(Value item) {
  constexpr uint64_t kHeaviestHashed = 1024;
  return item.weight() > kHeaviestHashed ? item.weight() : stable_hash(item);
}

// `origin` has the number of equal items before it added.
inline Identity identity_of(Value item, Identity origin) {
  return derive_identity(origin, item_hash(item));
}

class RepeatCounter {
 public:
  explicit RepeatCounter(std::span<const Value> items)
      : items_(items),
        are_distinct_(std::ranges::adjacent_find(items, may_repeat) == items.end()) {}

  // Call it for each position in turn.
  uint32_t before(size_t position) {
    if (are_distinct_) {
      return 0;
    }
    const uint64_t hash = item_hash(items_[position]);
    if (items_.size() > kLongestScanned) {
      return counts_[hash]++;
    }
    hashes_[position] = hash;
    return std::ranges::count(std::span(hashes_).first(position), hash);
  }

 private:
  static constexpr size_t kLongestScanned = 8;

  // Long lists are mostly sequences, or instances in the order of their creation.
  static bool may_repeat(Value first, Value second) {
    if (first.is(Value::Tag::kInstance) && second.is(Value::Tag::kInstance)) {
      return first.as_instance().id >= second.as_instance().id;
    }
    return !first.is(Value::Tag::kInteger) || !second.is(Value::Tag::kInteger) ||
           first.as_integer() >= second.as_integer();
  }

  std::span<const Value> items_;
  bool are_distinct_;
  std::array<uint64_t, kLongestScanned> hashes_{};
  absl::flat_hash_map<uint64_t, uint32_t> counts_;
};

}  // namespace floe::eval
