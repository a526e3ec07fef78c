#pragma once

#include <exception>
#include <functional>
#include <utility>

namespace floe {

struct Cancelled : std::exception {
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

// Lets a caller abandon a load or a plan, which ask once or more for each file.
class Cancellation {
 public:
  Cancellation() = default;
  // Several threads may call `is_wanted` at once.
  explicit Cancellation(std::function<bool()> is_wanted) : is_wanted_(std::move(is_wanted)) {}

  void throw_if_wanted() const {
    if (is_wanted_ && is_wanted_()) throw Cancelled();
  }

 private:
  std::function<bool()> is_wanted_;
};

}  // namespace floe
