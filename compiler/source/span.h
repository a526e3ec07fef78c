#pragma once

#include <compare>
#include <cstdint>

namespace floe {

// A half-open range of bytes in a SourceMap, in which each file has offsets of its own, from 1.
struct Span {
  uint32_t begin = 0;
  uint32_t end = 0;

  // False for what has no place in any file, such as `std::Entity`.
  [[nodiscard]] bool is_located() const { return begin != 0; }
  auto operator<=>(const Span&) const = default;
};

}  // namespace floe
