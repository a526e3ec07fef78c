#include "model/operations/arithmetic.h"

#include <absl/status/status.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>

#include "model/limits.h"
#include "model/operations/text.h"
#include "model/operations/wide_integer.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// A float holds every integer up to this one.
constexpr int64_t kLargestExact = int64_t{1} << 53;
// This many operations on words take about as long as one statement.
constexpr uint64_t kWordOperationsPerStep = 8;

bool is_inline(Value value) { return value.is(Tag::kInteger) || value.is(Tag::kBool); }

absl::Status wrong_operands(Arithmetic op, Value left, Value right) {
  constexpr std::array kSymbols = {"+", "-", "*", "/", "%", "**"};
  return absl::InvalidArgumentError(std::string("`") + kSymbols[static_cast<size_t>(op)] +
                                    "` needs two numbers" +
                                    (op == Arithmetic::kAdd ? " or two strings" : "") + ", not " +
                                    describe_type(left) + " and " + describe_type(right));
}

absl::Status division_by_zero(Arithmetic op) {
  return absl::OutOfRangeError(op == Arithmetic::kDivide ? "division by zero" : "modulo by zero");
}

absl::Status float_overflow() {
  return absl::OutOfRangeError("the result is too large for a float");
}

std::optional<int64_t> word_power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if ((exponent % 2 == 1 && __builtin_mul_overflow(result, base, &result)) ||
        (exponent > 1 && __builtin_mul_overflow(base, base, &base))) {
      return std::nullopt;
    }
  }
  return result;
}

// The common case. Empty if the result is no integer that fits in a word.
std::optional<int64_t> compute_in_word(Arithmetic op, int64_t left, int64_t right) {
  int64_t result = 0;
  switch (op) {
    case Arithmetic::kAdd:
      return left + right;
    case Arithmetic::kSubtract:
      return left - right;
    case Arithmetic::kMultiply:
      return __builtin_mul_overflow(left, right, &result) ? std::nullopt : std::optional(result);
    case Arithmetic::kModulo:
      if (right == 0) {
        return std::nullopt;
      }
      result = left % right;
      return result != 0 && (result < 0) != (right < 0) ? result + right : result;
    case Arithmetic::kPower:
      return right < 0 ? std::nullopt : word_power(left, right);
    case Arithmetic::kDivide:
      break;
  }
  return std::nullopt;
}

double float_modulo(double left, double right) {
  const double rest = std::fmod(left, right);
  if (rest == 0) {
    return std::copysign(0.0, right);
  }
  return (rest < 0) != (right < 0) ? rest + right : rest;
}

absl::StatusOr<double> float_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) {
    return result;
  }
  if (base == 0) {
    return absl::OutOfRangeError("zero has no negative power");
  }
  if (std::isnan(result)) {
    return absl::OutOfRangeError("a fractional power of a negative number is not a real number");
  }
  return float_overflow();
}

absl::StatusOr<double> compute_floats(Arithmetic op, double left, double right) {
  switch (op) {
    case Arithmetic::kAdd:
      return left + right;
    case Arithmetic::kSubtract:
      return left - right;
    case Arithmetic::kMultiply:
      return left * right;
    case Arithmetic::kDivide:
    case Arithmetic::kModulo:
      if (right == 0) {
        return division_by_zero(op);
      }
      return op == Arithmetic::kDivide ? left / right : float_modulo(left, right);
    case Arithmetic::kPower:
      break;
  }
  return float_power(left, right);
}

absl::StatusOr<Value> compute_as_floats(Arithmetic op, Value left, Value right,
                                        ValueArena& values) {
  const absl::StatusOr<double> first = to_float(left);
  const absl::StatusOr<double> second = to_float(right);
  if (!first.ok() || !second.ok()) {
    return first.ok() ? second.status() : first.status();
  }
  const absl::StatusOr<double> result = compute_floats(op, *first, *second);
  if (!result.ok()) {
    return result.status();
  }
  return values.real(*result);
}

void require_bits(double bits, const ValueArena& values) {
  const uint64_t limit = values.limits().integer_bits;
  if (bits > static_cast<double>(limit)) {
    throw LimitExceeded("an integer needs more than " + std::to_string(limit) + " bits",
                        "--max-integer-bits");
  }
}

Value stored(const WideInteger& result, ValueArena& values) {
  require_bits(static_cast<double>(result.bit_width()), values);
  return result.to_value(values);
}

Value wide_power(const WideInteger& base, const WideInteger& exponent, ValueArena& values) {
  if (exponent.is_zero()) {
    return Value::integer(1);
  }
  if (base.bit_width() <= 1) {  // The powers of 0, 1 and -1 repeat.
    return base.power(exponent.is_odd() ? 1 : 2).to_value(values);
  }
  const size_t top = base.words().size() - 1;
  const double base_bits = std::log2(base.words()[top]) + (64 * static_cast<double>(top));
  const double bits = base_bits * exponent.to_float();
  require_bits(bits, values);
  values.arena().require_room(static_cast<uint64_t>(bits) / 8);
  const auto factor_words = static_cast<uint64_t>(bits) / 128;
  values.charge(factor_words * factor_words / kWordOperationsPerStep);
  return stored(base.power(exponent.words().front()), values);
}

// Each branch pays for its work before doing it.
absl::StatusOr<Value> compute_wide(Arithmetic op, const WideInteger& left, const WideInteger& right,
                                   ValueArena& values) {
  const uint64_t left_words = left.words().size();
  const uint64_t right_words = right.words().size();
  values.charge(left_words + right_words);
  if (right.is_zero() && (op == Arithmetic::kDivide || op == Arithmetic::kModulo)) {
    return division_by_zero(op);
  }
  switch (op) {
    case Arithmetic::kAdd:
      return stored(left + right, values);
    case Arithmetic::kSubtract:
      return stored(left - right, values);
    case Arithmetic::kMultiply:
      require_bits(static_cast<double>(left.bit_width() + right.bit_width()) - 1, values);
      values.charge(left_words * right_words / kWordOperationsPerStep);
      return stored(left * right, values);
    case Arithmetic::kDivide:
      if (const double quotient = left / right; std::isfinite(quotient)) {
        return values.real(quotient);
      }
      return float_overflow();
    case Arithmetic::kModulo:
      if (right_words > 1 && left_words > right_words) {
        values.charge(left_words * (left_words - right_words) / kWordOperationsPerStep);
      }
      return stored(left % right, values);
    case Arithmetic::kPower:
      break;
  }
  return wide_power(left, right, values);
}

bool is_exact_as_float(Value number) {
  return number.is(Tag::kFloat) ||
         (is_inline(number) && std::abs(number.as_integer()) <= kLargestExact);
}

double small_to_float(Value number) {
  return number.is(Tag::kFloat) ? number.as_float() : static_cast<double>(number.as_integer());
}

}  // namespace

absl::StatusOr<Value> compute(Arithmetic op, Value left, Value right, ValueArena& values) {
  if (is_inline(left) && is_inline(right)) {
    if (const auto result = compute_in_word(op, left.as_integer(), right.as_integer())) {
      return values.integer(*result);
    }
  }
  if (op == Arithmetic::kAdd && left.is(Tag::kString) && right.is(Tag::kString)) {
    return values.concatenate(left.as_string(), right.as_string());
  }
  if (!left.is_number() || !right.is_number()) {
    return wrong_operands(op, left, right);
  }
  if (left.is(Tag::kFloat) || right.is(Tag::kFloat) ||
      (op == Arithmetic::kDivide && is_exact_as_float(left) && is_exact_as_float(right)) ||
      (op == Arithmetic::kPower && std::is_lt(compare_numbers(right, Value::integer(0))))) {
    return compute_as_floats(op, left, right, values);
  }
  return compute_wide(op, WideInteger(left), WideInteger(right), values);
}

std::partial_ordering compare_numbers(Value left, Value right) {
  if (is_inline(left) && is_inline(right)) {
    return left.as_integer() <=> right.as_integer();
  }
  if (is_exact_as_float(left) && is_exact_as_float(right)) {
    return small_to_float(left) <=> small_to_float(right);
  }
  if (left.is(Tag::kFloat) && !std::isfinite(left.as_float())) {
    return left.as_float() <=> 0.0;
  }
  if (right.is(Tag::kFloat) && !std::isfinite(right.as_float())) {
    return 0.0 <=> right.as_float();
  }
  // One is an integer too large for a float with a fraction to come near it.
  return WideInteger(left) <=> WideInteger(right);
}

absl::StatusOr<double> to_float(Value number) {
  if (!number.is(Tag::kBigInteger)) {
    return small_to_float(number);
  }
  if (const double nearest = WideInteger(number).to_float(); std::isfinite(nearest)) {
    return nearest;
  }
  return absl::OutOfRangeError("the integer is too large for a float");
}

}  // namespace floe
