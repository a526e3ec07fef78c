#pragma once

#include <unistd.h>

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

// False after an error, which `errno` names.
bool write_all(int descriptor, std::string_view bytes);
// All that write_all() has written in this process. The rest of the kernel's count is a plugin's.
uint64_t own_bytes_written();

}  // namespace floe
