#pragma once

#include <cassert>
#include <cstdint>
#include <type_traits>

namespace floe::eval {

// A pointer to one of up to eight types, in one word. Debug builds check which it is.
template <typename... Types>
class OneOf {
 public:
  constexpr OneOf() = default;
  template <typename T>
  OneOf(T* target)  // NOLINT(google-explicit-constructor): it converts as a pointer does.
      : bits_(reinterpret_cast<uintptr_t>(target) | tag<T>()) {
    assert(get<T>() == target);
  }

  // A null pointer is of every type.
  template <typename T>
  [[nodiscard]] T* get() const {
    assert(bits_ <= kTagMask || (bits_ & kTagMask) == tag<T>());
    return static_cast<T*>(address());
  }
  // Among the types, that of the pointer that it was made from, even if that was null.
  [[nodiscard]] uint8_t position() const { return bits_ & kTagMask; }
  [[nodiscard]] void* address() const {
    return reinterpret_cast<void*>(bits_ & ~kTagMask);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  static constexpr uintptr_t kTagMask = 7;
  static_assert(sizeof...(Types) <= kTagMask + 1);

  template <typename T>
  static constexpr uintptr_t tag() {
    static_assert((std::is_same_v<T, Types> || ...));
    uintptr_t position = 0;
    static_cast<void>(((!std::is_same_v<T, Types> && ++position != 0) && ...));
    return position;
  }

  uintptr_t bits_ = 0;
};

}  // namespace floe::eval
