#include "compiler/syntax/format_fields.h"

namespace floe {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr const char* kUnclosed = "a `{` has no `}`";

std::string_view take(std::string_view& text, size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

size_t end_of_name(std::string_view text) {
  size_t end = text.find_first_of("{}:![");
  while (end != kNone && text[end] == '[') end = text.find_first_of("{}:![", text.find(']', end));
  return end;
}

size_t end_of_spec(std::string_view text) {
  size_t open = 1;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '{') ++open;
    if (text[i] == '}' && --open == 0) return i;
  }
  return kNone;
}

// Takes what follows a `{`, up to and with its `}`. Returns the error, if there is one.
const char* take_field(std::string_view& text, FormatPieces::Field& field) {
  field.name = take(text, end_of_name(text));
  if (text.starts_with('{')) return "a name has a `{` in it";
  if (text.starts_with('!')) {
    take(text, 1);
    size_t size = 1;
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    field.conversion = take(text, size);
  }
  if (text.starts_with(':')) {
    take(text, 1);
    field.spec = take(text, end_of_spec(text));
  }
  if (text.empty()) return kUnclosed;
  return take(text, 1) == "}" ? nullptr : "a conversion is one letter, as in `{x!r}`";
}

}  // namespace

FormatPieces split_format(std::string_view format) {
  FormatPieces result;
  while (!format.empty()) {
    const size_t brace = format.find_first_of("{}");
    if (brace == kNone) {
      result.pieces.push_back({format, std::nullopt});
      break;
    }
    if (brace + 1 < format.size() && format[brace + 1] == format[brace]) {
      result.pieces.push_back({take(format, brace + 1), std::nullopt});
      take(format, 1);
      continue;
    }
    const std::string_view text = take(format, brace);
    FormatPieces::Field field;
    result.error = take(format, 1) == "}" ? "a `}` has no `{`" : take_field(format, field);
    if (result.error != nullptr) break;
    result.pieces.push_back({text, field});
  }
  return result;
}

}  // namespace floe
