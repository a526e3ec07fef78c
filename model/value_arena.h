#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/arena.h"
#include "model/limits.h"
#include "model/value.h"

namespace floe {

// Makes the values that need memory, and meters work. Any call may throw LimitExceeded.
class ValueArena {
 public:
  explicit ValueArena(const Limits& limits) : limits_(limits), arena_(limits.memory_mib) {}

  Value integer(int64_t number);
  // `words` is the magnitude, least significant first. The result is inline if it fits.
  Value integer(bool is_negative, std::span<const uint64_t> words);
  Value real(double number);
  Value string(std::string_view text);
  // A string that stands for `object`, whose class extends that of strings.
  Value string(std::string_view text, const Opaque& object);
  Value concatenate(std::string_view left, std::string_view right);
  Value list(std::span<const Value> items);
  // The keys must be distinct.
  Value dict(std::span<const Dict::Entry> entries);
  // Has a list or a dict hold what `fresh` holds, for all who refer to it. Both are of one kind and
  // from this arena, and nothing else may use `fresh`. A span of the old contents stays valid. What
  // holds `target` keeps the depth, weight and flags that it was made with.
  static void replace_contents(Value target, Value fresh);
  // A new one, different from every other.
  Value unknown() { return {Value::Tag::kUnknown, ++unknowns_}; }

  // Counts work that takes time but perhaps no memory.
  void charge(uint64_t steps) {
    steps_ += steps;
    if (steps_ > limits_.steps) [[unlikely]] {
      exceed_steps();
    }
  }

  [[nodiscard]] const Limits& limits() const { return limits_; }
  [[nodiscard]] Arena& arena() { return arena_; }
  [[nodiscard]] const Arena& arena() const { return arena_; }

 private:
  static void include(Container& container, Value item);
  void check(const Container& container) const;
  [[noreturn]] void exceed_steps() const;

  Limits limits_;
  Arena arena_;
  uint64_t unknowns_ = 0;
  uint64_t steps_ = 0;
};

}  // namespace floe
