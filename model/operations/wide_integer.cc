#include "model/operations/wide_integer.h"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <iterator>
#include <limits>
#include <utility>

namespace floe {
namespace {

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

constexpr int kWordBits = 64;
// Any float overflows or vanishes when scaled by 2 to this power.
constexpr int64_t kBeyondFloats = 4096;

Big magnitude_of(const WideInteger& integer) {
  Big big;
  if (const WideInteger::Words& words = integer.words(); !words.empty()) {
    import_bits(big, words.data(), words.data() + words.size(), kWordBits, /*msv_first=*/false);
  }
  return big;
}

Big widen(const WideInteger& integer) {
  return integer.is_negative() ? -magnitude_of(integer) : magnitude_of(integer);
}

WideInteger narrow(const Big& big) {
  WideInteger::Words words;
  export_bits(big, std::back_inserter(words), kWordBits, /*msv_first=*/false);
  return {big.sign() < 0, std::move(words)};
}

WideInteger from_word(bool is_negative, uint64_t word) { return {is_negative, {word}}; }

WideInteger from_value(Value number) {
  if (number.is(Value::Tag::kBigInteger)) {
    const BigInteger& big = number.as_big_integer();
    return {big.is_negative, {big.words().begin(), big.words().end()}};
  }
  if (!number.is(Value::Tag::kFloat)) {
    return from_word(number.as_integer() < 0, std::abs(number.as_integer()));
  }
  const double whole = std::trunc(number.as_float());
  return std::abs(whole) < 0x1p64 ? from_word(whole < 0, static_cast<uint64_t>(std::abs(whole)))
                                  : narrow(Big(whole));
}

}  // namespace

WideInteger::WideInteger(bool is_negative, Words magnitude) : words_(std::move(magnitude)) {
  while (!words_.empty() && words_.back() == 0) {
    words_.pop_back();
  }
  is_negative_ = is_negative && !words_.empty();
}

WideInteger::WideInteger(Value number) : WideInteger(from_value(number)) {}

WideInteger WideInteger::from_decimal(bool is_negative, std::string_view digits) {
  // Boost reads a leading zero as the mark of octal.
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size() - 1));
  const Big magnitude{std::string(digits)};
  return narrow(is_negative ? -magnitude : magnitude);
}

uint64_t WideInteger::bit_width() const {
  return is_zero() ? 0 : (words_.size() * kWordBits) - std::countl_zero(words_.back());
}

std::string WideInteger::digits(int base) const {
  if (base == 10) {
    return words_.size() == 1 ? std::to_string(words_.front()) : magnitude_of(*this).str();
  }
  std::string text;
  export_bits(magnitude_of(*this), std::back_inserter(text),
              std::countr_zero(static_cast<unsigned>(base)));
  for (char& digit : text) {
    digit = "0123456789abcdef"[static_cast<unsigned char>(digit)];
  }
  return text;
}

std::optional<std::string> WideInteger::limited_digits(int base) const {
  if (base != 10) {
    return digits(base);
  }
  if (bit_width() > 4 * kMaxDecimalDigits) {  // A digit holds less than 4 bits.
    return std::nullopt;
  }
  std::string text = digits(base);
  return text.size() <= kMaxDecimalDigits ? std::optional(std::move(text)) : std::nullopt;
}

double WideInteger::to_float() const {
  if (bit_width() > std::numeric_limits<double>::max_exponent) {
    return is_negative_ ? -HUGE_VAL : HUGE_VAL;
  }
  return *this / from_word(false, 1);
}

Value WideInteger::to_value(ValueArena& values) const {
  return values.integer(is_negative_, words_);
}

std::strong_ordering WideInteger::operator<=>(const WideInteger& other) const {
  if (is_negative_ != other.is_negative_) {
    return other.is_negative_ <=> is_negative_;
  }
  const Words& left = is_negative_ ? other.words_ : words_;
  const Words& right = is_negative_ ? words_ : other.words_;
  if (left.size() != right.size()) {
    return left.size() <=> right.size();
  }
  return std::lexicographical_compare_three_way(left.rbegin(), left.rend(), right.rbegin(),
                                                right.rend());
}

WideInteger WideInteger::operator+(const WideInteger& other) const {
  return narrow(widen(*this) + widen(other));
}

WideInteger WideInteger::operator-(const WideInteger& other) const {
  return narrow(widen(*this) - widen(other));
}

WideInteger WideInteger::operator*(const WideInteger& other) const {
  return narrow(widen(*this) * widen(other));
}

WideInteger WideInteger::operator%(const WideInteger& divisor) const {
  const Big rest = widen(*this) % widen(divisor);
  return narrow(rest != 0 && is_negative_ != divisor.is_negative_ ? rest + widen(divisor) : rest);
}

// Scales the quotient to 63 or 64 bits and keeps any remainder in the lowest. A long double holds
// that exactly, so the result is rounded only once, even if it is subnormal.
double WideInteger::operator/(const WideInteger& divisor) const {
  static_assert(std::numeric_limits<long double>::digits >= kWordBits);
  const int64_t scale = static_cast<int64_t>(bit_width() - divisor.bit_width()) - (kWordBits - 1);
  Big quotient;
  Big rest;
  divide_qr(magnitude_of(*this) << std::max<int64_t>(-scale, 0),
            magnitude_of(divisor) << std::max<int64_t>(scale, 0), quotient, rest);
  const uint64_t bits = quotient.convert_to<uint64_t>() | (rest != 0 ? 1 : 0);
  const auto exponent = static_cast<int>(std::clamp(scale, -kBeyondFloats, kBeyondFloats));
  const auto magnitude = static_cast<double>(std::ldexp(static_cast<long double>(bits), exponent));
  return is_negative_ != divisor.is_negative_ ? -magnitude : magnitude;
}

WideInteger WideInteger::power(uint64_t exponent) const {
  return narrow(pow(widen(*this), static_cast<unsigned>(exponent)));
}

absl::Status too_many_digits() {
  return absl::OutOfRangeError("an integer in text can have at most " +
                               std::to_string(WideInteger::kMaxDecimalDigits) + " digits");
}

}  // namespace floe
