#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace floe {

// Where a compile stops a runaway model. docs/compatibility.md gives the reasons.
struct Limits {
  uint64_t memory_mib = 1536;         // The model's own data.
  uint64_t steps = 100'000'000;       // Statements run, and items that loops and plugins visit.
  uint32_t depth = 1'000'000;         // Instances made by the implementation of one another.
  uint32_t nesting = 1000;            // Brackets and blocks in the text, and lists and dicts.
  uint64_t integer_bits = 1 << 20;    // The size of one integer.
  uint32_t regex_steps = 50'000'000;  // Backtracking in one match.

  bool operator==(const Limits&) const = default;
};

inline constexpr uint64_t kStackBytesPerLevel = uint64_t{6} << 10;

// The stack that a thread needs to work under this limit on nesting.
constexpr uint64_t stack_bytes(uint32_t nesting) {
  return (uint64_t{1} << 20) + nesting * kStackBytesPerLevel;
}

// Ends an attempt. It is thrown, because a limit can strike in any allocation and nothing resumes.
class LimitExceeded : public std::runtime_error {
 public:
  // `flag`, a literal, is the command-line flag that raises the limit.
  LimitExceeded(const std::string& message, const char* flag)
      : std::runtime_error(message), flag_(flag) {}

  [[nodiscard]] const char* flag() const { return flag_; }

 private:
  const char* flag_;
};

}  // namespace floe
