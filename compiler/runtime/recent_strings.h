#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// Makes strings, and gives a short one out again if it was made recently. A large model formats the
// same names and paths for instance after instance.
class RecentStrings {
 public:
  explicit RecentStrings(ValueArena& values) : values_(values) {}

  Value make(std::string_view text) {
    // A small model never repays the table.
    if (text.size() > kLongest || ++count_ < kPlaces) return values_.string(text);
    recent_.resize(kPlaces);
    Value& recent = recent_[std::hash<std::string_view>()(text) % kPlaces];
    if (!recent.is_ready() || recent.as_string() != text) recent = values_.string(text);
    return recent;
  }

 private:
  static constexpr size_t kLongest = 64;
  static constexpr size_t kPlaces = size_t{1} << 14;

  ValueArena& values_;
  size_t count_ = 0;
  std::vector<Value> recent_;  // By hash. A new string takes the place of the old one.
};

}  // namespace floe
