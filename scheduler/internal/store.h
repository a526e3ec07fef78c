#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "scheduler/internal/refuse.h"

namespace floe::scheduling {

// An append-only array under typed 32-bit ids. It grows by chunks, so items never move, and it
// never holds two copies of itself as a growing vector does.
template <typename Id, typename T>
class Store {
 public:
  Id add(const T& item) {
    if (size_ % kChunkSize == 0) [[unlikely]] {
      add_chunk();
    }
    chunks_.back().push_back(item);
    return static_cast<Id>(size_++);
  }

  T& operator[](Id id) { return chunks_[index(id) / kChunkSize][index(id) % kChunkSize]; }
  const T& operator[](Id id) const {
    return chunks_[index(id) / kChunkSize][index(id) % kChunkSize];
  }
  // For an id that comes from the host.
  T& at(Id id) { return (*this)[checked(id)]; }
  [[nodiscard]] const T& at(Id id) const { return (*this)[checked(id)]; }
  T& back() { return chunks_.back().back(); }

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] size_t memory_bytes() const { return chunks_.size() * kChunkSize * sizeof(T); }

 private:
  static constexpr uint32_t kChunkSize = 1024;
  static constexpr uint32_t kMaxSize = UINT32_MAX - kChunkSize;  // Leaves UINT32_MAX for "none".

  static uint32_t index(Id id) { return static_cast<uint32_t>(id); }
  [[nodiscard]] Id checked(Id id) const {
    if (index(id) >= size_) refuse("an id that this attempt has not given out");
    return id;
  }

  void add_chunk() {
    if (size_ >= kMaxSize) throw std::length_error("the scheduler ran out of 32-bit ids");
    chunks_.emplace_back().reserve(kChunkSize);
  }

  std::vector<std::vector<T>> chunks_;
  uint32_t size_ = 0;
};

}  // namespace floe::scheduling
