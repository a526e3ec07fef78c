#pragma once

#include <cstddef>
#include <cstdint>

#include "compiler/runtime/steps.h"
#include "scheduler/controls.h"

namespace floe::eval {

// Both are always inlined: GCC drops a call to a function that does nothing but prefetch.
[[gnu::always_inline]] inline void fetch(const void* start, size_t lines) {
  constexpr size_t kLine = 64;
  for (size_t i = 0; i < lines; ++i) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): `start` may be null, which takes no offset.
    __builtin_prefetch(reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(start) + (i * kLine)));
  }
}

// The queue goes through a model breadth first, so in a large one each step would miss the cache on
// itself, its frame and its instance, one after another. This fetches them while it nears its turn.
[[gnu::always_inline]] inline void prefetch_upcoming(Controls scheduler, const Steps& steps) {
  constexpr size_t kStride = 6;
  constexpr size_t kShortestQueue = 256;  // What a shorter one needs is likely in the cache.
  if (scheduler.queued() < kShortestQueue) {
    return;
  }
  fetch(&steps[scheduler.upcoming(3 * kStride)], 2);

  const Step& farther = steps[scheduler.upcoming(2 * kStride)];
  fetch(farther.frame, 2);
  fetch(farther.subject.address(), 2);

  Frame& frame = *steps[scheduler.upcoming(kStride)].frame;
  fetch(frame.self, 3);
  fetch(frame.parent, 2);
  if (frame.size != 0 && frame.slot(0).is(Value::Tag::kInstance)) {
    fetch(&frame.slot(0).as_instance(), 2);
  }
}

}  // namespace floe::eval
