#pragma once

#include <cstddef>

#ifdef __SANITIZE_ADDRESS__
#define FLOE_HAS_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FLOE_HAS_ASAN
#endif
#endif

#ifdef FLOE_HAS_ASAN
#include <sanitizer/asan_interface.h>
#endif

// Lets AddressSanitizer see into memory that floe hands out itself. Without it, this costs nothing.
namespace floe {

#ifdef FLOE_HAS_ASAN
inline constexpr size_t kPoisonedGap = 8;
inline void poison(const void* start, size_t bytes) { __asan_poison_memory_region(start, bytes); }
inline void unpoison(const void* start, size_t bytes) {
  __asan_unpoison_memory_region(start, bytes);
}
#else
inline constexpr size_t kPoisonedGap = 0;
inline void poison(const void* /*start*/, size_t /*bytes*/) {}
inline void unpoison(const void* /*start*/, size_t /*bytes*/) {}
#endif

}  // namespace floe
