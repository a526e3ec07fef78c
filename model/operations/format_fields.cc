#include "model/operations/format_fields.h"

namespace floe {
namespace {

constexpr size_t kNone = std::string_view::npos;
constexpr const char* kUnclosed = "a `{` has no `}`";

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
const char* take_field(std::string_view& text, FormatPiece::Field& field) {
  field.name = take_prefix(text, end_of_name(text));
  if (text.starts_with('{')) return "a name has a `{` in it";
  if (text.starts_with('!')) {
    take_prefix(text, 1);
    size_t size = 1;
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    field.conversion = take_prefix(text, size);
  }
  if (text.starts_with(':')) {
    take_prefix(text, 1);
    field.spec = take_prefix(text, end_of_spec(text));
  }
  if (text.empty()) return kUnclosed;
  return take_prefix(text, 1) == "}" ? nullptr : "a conversion is one letter, as in `{x!r}`";
}

}  // namespace

std::string_view take_prefix(std::string_view& text, size_t size) {
  const std::string_view taken = text.substr(0, size);
  text.remove_prefix(taken.size());
  return taken;
}

FormatPiece take_format_piece(std::string_view& format) {
  const size_t brace = format.find_first_of("{}");
  if (brace == kNone) return {take_prefix(format, kNone)};
  if (brace + 1 < format.size() && format[brace + 1] == format[brace]) {
    return {take_prefix(format, brace + 2).substr(0, brace + 1)};
  }
  FormatPiece piece{take_prefix(format, brace), FormatPiece::Field()};
  piece.error =
      take_prefix(format, 1) == "}" ? "a `}` has no `{`" : take_field(format, *piece.field);
  return piece;
}

}  // namespace floe
