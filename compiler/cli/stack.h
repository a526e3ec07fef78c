#pragma once

#include <cstdint>

namespace floe {

// The highest --max-nesting. Linux leaves the stack 128 MiB to grow into, whatever its limit was
// when the process started.
inline constexpr uint32_t kMostNesting = 20'000;

// Lets the main thread's stack hold this much nesting, or throws CommandError.
void reserve_stack(uint32_t nesting);

}  // namespace floe
