#include "compiler/std/formats/date_time.h"

#include <absl/strings/numbers.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <optional>

#include "compiler/std/formats/pieces.h"

namespace floe::stdlib {
namespace {

constexpr double kSecondsPerDay = 86'400;
constexpr double kLargestInSeconds = 2e10;
constexpr double kStartOfYear1 = -62'135'596'800;
constexpr double kStartOfYear10000 = 253'402'300'800;
constexpr size_t kMicrosecondDigits = 6;

bool take_one_of(std::string_view& text, std::string_view letters) {
  const bool is_next = !text.empty() && letters.find(text.front()) != std::string_view::npos;
  text.remove_prefix(is_next ? 1 : 0);
  return is_next;
}

// Exactly `size` digits, with a value below `limit`.
bool take_number(std::string_view& text, size_t size, int limit, int& number) {
  if (text.size() < size || !is_digits(text.substr(0, size))) {
    return false;
  }
  std::from_chars(text.begin(), text.begin() + size, number);
  text.remove_prefix(size);
  return number < limit;
}

bool take_date(std::string_view& text) {
  int year = 0;
  int month = 0;
  int day = 0;
  return take_number(text, 4, 10'000, year) && take_one_of(text, "-") &&
         take_number(text, 2, 13, month) && take_one_of(text, "-") &&
         take_number(text, 2, 32, day) && year > 0 && (std::chrono::year(year) / month / day).ok();
}

bool is_zone(std::string_view text) {
  constexpr std::string_view kMinusSign = "\u2212";
  if (text.empty() || text == "Z" || text == "z") {
    return true;
  }
  if (text.starts_with(kMinusSign)) {
    text.remove_prefix(kMinusSign.size());
  } else if (!take_one_of(text, "+-")) {
    return false;
  }
  int part = 0;
  if (!take_number(text, 2, 24, part)) {
    return false;
  }
  take_one_of(text, ":");
  return take_number(text, 2, 60, part) && text.empty();
}

// Whether it is midnight. Empty if it is no time.
std::optional<bool> read_time(std::string_view text) {
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::string_view fraction;
  if (!take_number(text, 2, 24, hour) || !take_one_of(text, ":") ||
      !take_number(text, 2, 60, minute)) {
    return std::nullopt;
  }
  if (take_one_of(text, ":")) {
    if (!take_number(text, 2, 60, second)) {
      return std::nullopt;
    }
    if (take_one_of(text, ".,")) {
      fraction = text.substr(0, text.find_first_not_of("0123456789"));
      if (fraction.empty()) {
        return std::nullopt;
      }
      text.remove_prefix(fraction.size());
    }
  }
  const bool is_midnight =
      hour + minute + second == 0 && fraction.find_first_not_of('0') >= kMicrosecondDigits;
  return is_zone(text) ? std::optional(is_midnight) : std::nullopt;
}

// The same, for a date with or without a time.
std::optional<bool> read_date_time(std::string_view text) {
  if (!take_date(text)) {
    return std::nullopt;
  }
  if (text.empty()) {
    return true;
  }
  return take_one_of(text, "Tt _") ? read_time(text) : std::nullopt;
}

// NaN unless it is a decimal number. Only one with a point may have an exponent.
double read_number(std::string_view text) {
  const bool has_point = text.find('.') != std::string_view::npos;
  double number = 0;
  return text.find_first_not_of(has_point ? "+-0123456789.eE" : "+-0123456789") ==
                     std::string_view::npos &&
                 absl::SimpleAtod({text.data(), text.size()}, &number)
             ? number
             : NAN;
}

double in_seconds(double timestamp) {
  return std::abs(timestamp) > kLargestInSeconds ? timestamp / 1000 : timestamp;
}

bool is_plainly_spelled(std::string_view text) {
  return text.find_first_not_of("0123456789-:.+TZ ") == std::string_view::npos;
}

}  // namespace

Validity check_date(std::string_view text) {
  const bool is_midnight = read_date_time(text).value_or(false);
  return valid_if(is_midnight || is_date_timestamp(read_number(text)),
                  is_midnight && text.find(':') == std::string_view::npos);
}

Validity check_time(std::string_view text) {
  return valid_if(read_time(text).has_value(), is_plainly_spelled(text));
}

Validity check_date_time(std::string_view text) {
  const bool is_spelled_out = read_date_time(text).has_value();
  return valid_if(is_spelled_out || is_timestamp(read_number(text)),
                  is_spelled_out && is_plainly_spelled(text));
}

bool is_timestamp(double number) {
  return in_seconds(number) >= kStartOfYear1 && in_seconds(number) < kStartOfYear10000;
}

bool is_date_timestamp(double number) {
  return is_timestamp(number) && std::fmod(in_seconds(number), kSecondsPerDay) == 0;
}

bool is_second_of_day(double number) { return number >= 0 && number < kSecondsPerDay; }

}  // namespace floe::stdlib
