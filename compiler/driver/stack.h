#pragma once

#include <cstddef>
#include <cstdint>

namespace floe {

// The highest --max-nesting. Linux leaves the stack 128 MiB to grow into, whatever its limit was
// when the process started.
inline constexpr uint32_t kMostNesting = 20'000;

// Lets the main thread's stack grow for this much nesting, and returns how much it can hold. Under
// a hard `ulimit -s` that may be less, or a CommandError if more than the default was asked for.
uint32_t reserve_stack(uint32_t nesting);

// How far that stack may grow, for a thread that is to compile as much.
size_t main_stack_bytes();

}  // namespace floe
