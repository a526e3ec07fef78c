#pragma once

#include <absl/container/inlined_vector.h>
#include <absl/status/status.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

// An integer of any size, outside an arena. It keeps Boost.Multiprecision, which is slow to
// compile, in one file.
class WideInteger {
 public:
  using Words = absl::InlinedVector<uint64_t, 2>;

  // Python converts no more decimal digits than this, since the time is quadratic.
  static constexpr size_t kMaxDecimalDigits = 4300;

  // `magnitude` has its least significant word first.
  WideInteger(bool is_negative, Words magnitude);
  // Takes an integer, a boolean, or a finite float, which is rounded toward zero.
  explicit WideInteger(Value number);
  static WideInteger from_decimal(bool is_negative, std::string_view digits);

  [[nodiscard]] bool is_negative() const { return is_negative_; }
  [[nodiscard]] bool is_zero() const { return words_.empty(); }
  [[nodiscard]] bool is_odd() const { return !is_zero() && words_.front() % 2 == 1; }
  // The words of the magnitude.
  [[nodiscard]] const Words& words() const { return words_; }
  [[nodiscard]] uint64_t bit_width() const;
  // The magnitude, in base 2, 8, 10 or 16, in lower case.
  [[nodiscard]] std::string digits(int base) const;
  // The same, but empty for more than kMaxDecimalDigits decimal digits.
  [[nodiscard]] std::optional<std::string> limited_digits(int base) const;

  // The nearest float, or an infinity.
  [[nodiscard]] double to_float() const;
  [[nodiscard]] Value to_value(ValueArena& values) const;

  bool operator==(const WideInteger&) const = default;
  std::strong_ordering operator<=>(const WideInteger& other) const;
  WideInteger operator+(const WideInteger& other) const;
  WideInteger operator-(const WideInteger& other) const;
  WideInteger operator*(const WideInteger& other) const;
  // Has the sign of the divisor, which must not be zero.
  WideInteger operator%(const WideInteger& divisor) const;
  // The float nearest to the exact quotient, or an infinity. The divisor must not be zero.
  double operator/(const WideInteger& divisor) const;
  [[nodiscard]] WideInteger power(uint64_t exponent) const;

 private:
  bool is_negative_;
  Words words_;  // With no leading zero.
};

// The error for a text with more than kMaxDecimalDigits.
absl::Status too_many_digits();

}  // namespace floe
