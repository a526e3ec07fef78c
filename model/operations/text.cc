#include "model/operations/text.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "model/instance.h"
#include "model/operations/float_digits.h"
#include "model/operations/format_spec.h"
#include "model/operations/unicode.h"
#include "model/operations/wide_integer.h"

namespace floe {
namespace {

using Tag = Value::Tag;

// Bounds on the size of a repr().
constexpr uint64_t kBytesPerItem = 32;  // A number or an instance's id, and a separator.
constexpr uint64_t kBytesPerEscapedByte = 4;
constexpr uint64_t kDigitsPerWord = 20;
// A growing string, and then its copy in the arena.
constexpr uint64_t kCopiesOfText = 3;
constexpr uint64_t kStepsPerItem = 2;
constexpr uint64_t kBytesPerStep = 8;

void append_integer(std::string& out, int64_t number) {
  std::array<char, 20> digits;
  const char* end = std::to_chars(digits.begin(), digits.end(), number).ptr;
  out.append(digits.data(), end - digits.data());
}

void append_escape(std::string& out, char32_t code_point) {
  const auto number = static_cast<uint32_t>(code_point);
  if (number <= 0xff) {
    absl::StrAppend(&out, "\\x", absl::Hex(number, absl::kZeroPad2));
  } else if (number <= 0xffff) {
    absl::StrAppend(&out, "\\u", absl::Hex(number, absl::kZeroPad4));
  } else {
    absl::StrAppend(&out, "\\U", absl::Hex(number, absl::kZeroPad8));
  }
}

void append_list(std::string& out, std::span<const Value> items) {
  out += '[';
  for (const char* separator = ""; const Value item : items) {
    out += std::exchange(separator, ", ");
    append_repr(out, item);
  }
  out += ']';
}

void append_dict(std::string& out, const Dict& dict) {
  out += '{';
  for (const char* separator = ""; const auto& [key, item] : dict.entries()) {
    out += std::exchange(separator, ", ");
    append_repr(out, key);
    out += ": ";
    append_repr(out, item);
  }
  out += '}';
}

// Adds a bound on the size of the value's repr(). False if it has none.
bool measure(Value value, uint64_t& bytes, ValueArena& values) {
  values.charge(kStepsPerItem);
  bytes += kBytesPerItem;
  if (value.is(Tag::kString)) {
    bytes += kBytesPerEscapedByte * value.as_string().size();
    values.charge(value.as_string().size() / kBytesPerStep);
  } else if (value.is(Tag::kInstance)) {
    bytes += value.as_instance().entity->name.size();
  } else if (value.is(Tag::kBigInteger)) {
    if (!WideInteger(value).limited_digits(10)) {
      return false;
    }
    const uint64_t words = value.as_big_integer().size;
    bytes += kDigitsPerWord * words;
    values.charge(words * words);
  }
  const auto measure_item = [&](Value item) { return measure(item, bytes, values); };
  if (value.is(Tag::kDict)) {
    return std::ranges::all_of(value.as_dict().entries(), [&](Dict::Entry entry) {
      return measure_item(entry.key) && measure_item(entry.value);
    });
  }
  return !value.is(Tag::kList) || std::ranges::all_of(value.as_list(), measure_item);
}

// A field's value after its conversion, as a string, takes the spec.
absl::Status append_converted(std::string& out, std::string_view text, char conversion,
                              std::string_view spec) {
  if (conversion != 'a') {
    return format_string(out, text, spec);
  }
  std::string ascii;
  append_ascii(ascii, text);
  return format_string(out, ascii, spec);
}

}  // namespace

void append_str(std::string& out, Value value) {
  if (value.is(Tag::kString)) {
    out += value.as_string();
  } else {
    append_repr(out, value);
  }
}

void append_repr(std::string& out, Value value) {
  if (const Opaque* object = value.foreign()) {
    out += object->repr();
    return;
  }
  switch (value.tag()) {
    case Tag::kNull:
      out += "null";
      break;
    case Tag::kBool:
      out += value.as_bool() ? "True" : "False";
      break;
    case Tag::kInteger:
      append_integer(out, value.as_integer());
      break;
    case Tag::kBigInteger:
      out += value.as_big_integer().is_negative ? "-" : "";
      out += WideInteger(value).digits(10);
      break;
    case Tag::kFloat:
      append_float(out, value.as_float());
      break;
    case Tag::kString:
      append_quoted(out, value.as_string());
      break;
    case Tag::kList:
      append_list(out, value.as_list());
      break;
    case Tag::kDict:
      append_dict(out, value.as_dict());
      break;
    case Tag::kInstance:
      absl::StrAppend(&out, value.as_instance().entity->name, " ",
                      absl::Hex(value.as_instance().id, absl::kZeroPad2));
      break;
    default:
      out += value.is(Tag::kUnknown) ? "<unknown>" : "<unset>";
  }
}

absl::Status pay_for_text(Value value, ValueArena& values) {
  uint64_t bytes = 0;
  if (!measure(value, bytes, values)) {
    return too_many_digits();
  }
  values.arena().require_room(bytes, kCopiesOfText);
  return absl::OkStatus();
}

void append_quoted(std::string& out, std::string_view text) {
  const bool has_only_apostrophes =
      text.find('\'') != std::string_view::npos && text.find('"') == std::string_view::npos;
  const char quote = has_only_apostrophes ? '"' : '\'';
  out += quote;
  while (!text.empty()) {
    const char32_t next = take_code_point(text);
    if (next == static_cast<char32_t>(quote) || next == '\\') {
      out += {'\\', static_cast<char>(next)};
    } else if (next == '\n') {
      out += "\\n";
    } else if (next == '\r') {
      out += "\\r";
    } else if (next == '\t') {
      out += "\\t";
    } else if (is_printable(next)) {
      append_code_point(out, next);
    } else {
      append_escape(out, next);
    }
  }
  out += quote;
}

void append_float(std::string& out, double number) {
  out += std::signbit(number) && !std::isnan(number) ? "-" : "";
  out += float_digits(std::abs(number), '\0', std::nullopt, /*is_alternate=*/false);
}

void append_ascii(std::string& out, std::string_view repr) {
  while (!repr.empty()) {
    if (const char32_t next = take_code_point(repr); next < 0x80) {
      out += static_cast<char>(next);
    } else {
      append_escape(out, next);
    }
  }
}

absl::Status append_interpolated(std::string& out, Value value, char conversion,
                                 std::string_view spec) {
  if (conversion == '\0' && spec.empty() && (value.is(Tag::kString) || value.is(Tag::kInteger))) {
    append_str(out, value);
    return absl::OkStatus();
  }
  if (value.is(Tag::kFloat) && !std::isfinite(value.as_float())) {
    return absl::OutOfRangeError("cannot put " + describe(value) + " into a string");
  }
  const bool is_whole = value.is(Tag::kBigInteger) ||
                        (value.is(Tag::kFloat) && value.as_float() == std::trunc(value.as_float()));
  if (conversion == '\0') {
    return is_whole ? format_integer(out, WideInteger(value), spec)
                    : format_value(out, value, spec);
  }
  std::string text;
  if (conversion != 's' && conversion != 'r' && conversion != 'a') {
    return absl::InvalidArgumentError("the conversion after `!` must be `s`, `r` or `a`");
  }
  if (is_whole) {
    if (absl::Status status = format_integer(text, WideInteger(value), {}); !status.ok()) {
      return status;
    }
  } else if (conversion == 's') {
    append_str(text, value);
  } else {
    append_repr(text, value);
  }
  return append_converted(out, text, conversion, spec);
}

}  // namespace floe
