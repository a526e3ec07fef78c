#include "model/operations/float_digits.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace floe {
namespace {

constexpr size_t kDefaultPrecision = 6;
// Between these powers of ten, repr() needs no exponent.
constexpr int kSmallestPlainExponent = -4;
constexpr int kReprExponentLimit = 16;
// Each has room for a point and an exponent.
constexpr size_t kLongestRepr = 24;
constexpr size_t kLongestWholePart = std::numeric_limits<double>::max_exponent10 + 8;

// With no precision, the fewest digits that read back as the same float.
std::string spell(double magnitude, std::chars_format format, std::optional<size_t> precision) {
  std::string text(precision ? kLongestWholePart + *precision : kLongestRepr, '\0');
  char* begin = text.data();
  char* end = begin + text.size();
  end = precision ? std::to_chars(begin, end, magnitude, format, static_cast<int>(*precision)).ptr
                  : std::to_chars(begin, end, magnitude, format).ptr;
  text.resize(end - begin);
  return text;
}

size_t end_of_mantissa(const std::string& text) { return std::min(text.find('e'), text.size()); }

void drop_trailing_zeros(std::string& text) {
  if (text.find('.') != std::string::npos) {
    const size_t end = end_of_mantissa(text);
    const size_t last = text.find_last_not_of('0', end - 1);
    const size_t kept = text[last] == '.' ? last : last + 1;
    text.erase(kept, end - kept);
  }
}

// With an exponent only if the number is very large or very small.
std::string spell_general(double magnitude, bool looks_like_float, std::optional<size_t> precision,
                          bool is_alternate) {
  const std::optional<size_t> decimals =
      precision ? std::optional(std::max<size_t>(*precision, 1) - 1) : std::nullopt;
  std::string text = spell(magnitude, std::chars_format::scientific, decimals);
  const int exponent = std::stoi(text.substr(text.find('e') + 1));
  const int limit =
      decimals ? static_cast<int>(*decimals) + (looks_like_float ? 0 : 1) : kReprExponentLimit;
  if (exponent >= kSmallestPlainExponent && exponent < limit) {
    text = spell(magnitude, std::chars_format::fixed,
                 decimals ? std::optional(*decimals - exponent) : std::nullopt);
  }
  if (!is_alternate) {
    drop_trailing_zeros(text);
  }
  return looks_like_float && text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string float_digits(double magnitude, char type, std::optional<size_t> precision,
                         bool is_alternate) {
  if (!std::isfinite(magnitude)) {
    return std::isnan(magnitude) ? "nan" : "inf";
  }
  if (type != '\0' && !precision) {
    precision = kDefaultPrecision;
  }
  std::string text;
  if (type == 'e' || type == 'f') {
    text = spell(magnitude, type == 'e' ? std::chars_format::scientific : std::chars_format::fixed,
                 precision);
  } else {
    text = spell_general(magnitude, type == '\0', precision, is_alternate);
  }
  if (is_alternate && text.find('.') == std::string::npos) {
    text.insert(end_of_mantissa(text), ".");
  }
  return text;
}

}  // namespace floe
