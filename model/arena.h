#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "model/poison.h"

namespace floe {

// Hands out zeroed memory that is all freed at once, or else recycled. It runs no destructors.
// Under ASan, all that it has not handed out is poisoned, and so is a gap behind each piece.
class Arena {
 public:
  Arena() = default;
  // Growing past `limit_mib` throws LimitExceeded.
  explicit Arena(uint64_t limit_mib) : limit_mib_(limit_mib) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t bytes) {
    const size_t taken = (bytes + kPoisonedGap + kAlignment - 1) & ~(kAlignment - 1);
    if (taken > static_cast<size_t>(end_ - next_)) [[unlikely]] {
      return allocate_elsewhere(bytes, taken);
    }
    unpoison(next_, bytes);
    return std::exchange(next_, next_ + taken);
  }

  // Takes back what allocate() gave, to hand it out again. A small piece is not worth keeping.
  void recycle(void* piece, size_t bytes);

  // Makes a T with `extra_bytes` of room behind it.
  template <typename T>
  T* make(T object, size_t extra_bytes = 0) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return new (allocate(sizeof(T) + extra_bytes)) T(std::move(object));
  }

  template <typename Range>
  auto copy(const Range& items) {
    using T = typename Range::value_type;
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
    T* first = static_cast<T*>(allocate(sizeof(T) * items.size()));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return std::span<T>(first, items.size());
  }

  // Throws LimitExceeded unless `count` more items of `item_bytes` each would fit. Call it before
  // building something large outside the arena.
  void require_room(uint64_t count, uint64_t item_bytes = 1) const;

  // The bytes that are handed out.
  [[nodiscard]] size_t bytes() const { return bytes_ - static_cast<size_t>(end_ - next_); }

 private:
  static constexpr size_t kAlignment = 8;

  void* allocate_elsewhere(size_t bytes, size_t taken);
  std::byte* take(size_t bytes);
  void grow(size_t bytes);

  std::byte* next_ = nullptr;  // Small pieces are cut from the run between these two.
  std::byte* end_ = nullptr;
  std::span<std::byte> untouched_;  // The rest of the last chunk.
  std::vector<std::span<std::byte>> recycled_;
  size_t bytes_ = 0;  // What take() has given, less what was recycled.
  uint64_t limit_mib_ = UINT32_MAX;
  std::vector<std::span<std::byte>> chunks_;
};

// The items that were allocated right behind `header`.
template <typename Item, typename Header>
Item* trailing(Header* header) {
  return reinterpret_cast<Item*>(header + 1);
}

}  // namespace floe
