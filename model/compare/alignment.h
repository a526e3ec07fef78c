#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace floe {

// The places of items that two sequences share, rising on both sides. It is a patience diff: it
// keeps the longest run of items that each side has once, and looks between those in the same way.
// That is not always the longest alignment, but it takes O(n log n).
std::vector<std::pair<size_t, size_t>> align(std::span<const uint64_t> left,
                                             std::span<const uint64_t> right);

}  // namespace floe
