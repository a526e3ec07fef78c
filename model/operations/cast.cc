#include "model/operations/cast.h"

#include <absl/status/status.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <unictype.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "model/operations/arithmetic.h"
#include "model/operations/equality.h"
#include "model/operations/text.h"
#include "model/operations/unicode.h"
#include "model/operations/wide_integer.h"

namespace floe {
namespace {

using Tag = Value::Tag;

absl::Status not_a_number(std::string_view text, const char* wanted) {
  return absl::InvalidArgumentError(describe_string(text) + " is not " + wanted);
}

absl::Status cannot_cast(Value value, const char* wanted) {
  return absl::InvalidArgumentError("cannot convert " + describe_type(value) + " to " + wanted);
}

// Python allows digits of any script, an underscore between two digits, and space around a number.
// This leaves none of those. Anything else stays, for the parser to refuse.
std::string plain_numeral(std::string_view text) {
  std::string ascii;
  while (!text.empty()) {
    const char32_t next = take_code_point(text);
    if (next < 0x80) {
      ascii += static_cast<char>(next);
    } else if (const int digit = uc_decimal_value(next); digit >= 0) {
      ascii += static_cast<char>('0' + digit);
    } else {
      ascii += is_space(next) ? ' ' : '?';
    }
  }
  absl::StripAsciiWhitespace(&ascii);
  std::string plain;
  for (size_t at = 0; at < ascii.size(); ++at) {
    if (ascii[at] != '_' || at == 0 || !absl::ascii_isdigit(ascii[at - 1]) ||
        !absl::ascii_isdigit(ascii[at + 1])) {
      plain += ascii[at];
    }
  }
  return plain;
}

std::string_view without_sign(std::string_view numeral) {
  return numeral.substr(numeral.starts_with('-') || numeral.starts_with('+') ? 1 : 0);
}

absl::StatusOr<Value> to_string(Value value, ValueArena& values) {
  if (value.is(Tag::kString)) {
    return value;
  }
  if (value.is(Tag::kBool)) {
    return values.string(value.as_bool() ? "true" : "false");
  }
  if (!value.is(Tag::kInteger)) {
    if (absl::Status status = pay_for_text(value, values); !status.ok()) {
      return status;
    }
  }
  std::string text;
  append_str(text, value);
  return values.string(text);
}

absl::StatusOr<Value> to_integer(Value value, ValueArena& values) {
  switch (value.tag()) {
    case Tag::kBool:
      return Value::integer(value.as_integer());
    case Tag::kInteger:
    case Tag::kBigInteger:
      return value;
    case Tag::kFloat:
      if (!std::isfinite(value.as_float())) {
        return absl::OutOfRangeError("cannot convert " + describe(value) + " to an int");
      }
      return WideInteger(value).to_value(values);
    case Tag::kString:
      return parse_integer(value.as_string(), values);
    default:
      return cannot_cast(value, "an int");
  }
}

absl::StatusOr<Value> to_real(Value value, ValueArena& values) {
  if (value.is(Tag::kFloat)) {
    return value;
  }
  if (!value.is_number() && !value.is(Tag::kString)) {
    return cannot_cast(value, "a float");
  }
  values.charge(value.weight());
  const absl::StatusOr<double> number =
      value.is_number() ? to_float(value) : parse_float(value.as_string());
  if (!number.ok()) {
    return number.status();
  }
  return values.real(*number);
}

}  // namespace

absl::StatusOr<Value> cast(Type::Base target, Value value, ValueArena& values) {
  if (value.is(Tag::kUnknown)) {
    return value;
  }
  if (const Opaque* object = value.foreign()) {
    return object->apply(Type{.base = target}.name(), {&value, 1});
  }
  switch (target) {
    case Type::Base::kString:
      return to_string(value, values);
    case Type::Base::kInt:
      return to_integer(value, values);
    case Type::Base::kFloat:
      return to_real(value, values);
    case Type::Base::kNumber:
      return value.is_integral() ? to_integer(value, values) : to_real(value, values);
    case Type::Base::kBool:
      return Value::boolean(is_truthy(value));
    default:
      return absl::InvalidArgumentError(
          "only `string`, `int`, `float`, `number` and `bool` can convert a value");
  }
}

absl::StatusOr<Value> parse_integer(std::string_view text, ValueArena& values) {
  values.charge(text.size());
  const std::string numeral = plain_numeral(text);
  const std::string_view digits = without_sign(numeral);
  if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit)) {
    return not_a_number(text, "an integer");
  }
  if (digits.size() > WideInteger::kMaxDecimalDigits) {
    return too_many_digits();
  }
  if (int64_t small = 0; absl::SimpleAtoi(numeral, &small)) {
    return values.integer(small);
  }
  return WideInteger::from_decimal(numeral.starts_with('-'), digits).to_value(values);
}

absl::StatusOr<double> parse_float(std::string_view text) {
  const std::string numeral = plain_numeral(text);
  // Abseil also reads hexadecimal and `nan(...)`.
  const bool is_python = numeral.find_first_of("xX(") == std::string::npos;
  if (double number = 0; is_python && absl::SimpleAtod(numeral, &number)) {
    return number;
  }
  return not_a_number(text, "a number");
}

}  // namespace floe
