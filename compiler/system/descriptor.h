#pragma once

#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

namespace floe {

// Owns a file descriptor, or none if it is negative.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { reset(); }

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  void reset() {
    if (number_ >= 0) close(release());
  }

 private:
  int number_ = -1;
};

// One write(), which may be short.
ssize_t write_once(int descriptor, std::string_view bytes);
// False after an error, which `errno` names.
bool write_all(int descriptor, std::string_view bytes);
// One sendfile(), which may be short. It moves `offset` on.
ssize_t copy_once(int from, off_t& offset, size_t size, int to);
// All that these have written in this process. The rest of the kernel's count is a plugin's.
uint64_t own_bytes_written();

}  // namespace floe
