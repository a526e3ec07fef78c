#include "compiler/lsp/positions.h"

#include <algorithm>

#include "model/operations/unicode.h"

namespace floe::lsp {
namespace {

// Removes the first character, and gives its width.
uint32_t take_character(std::string_view& text, Encoding encoding) {
  const size_t size = text.size();
  const bool needs_pair = take_code_point(text) > 0xFFFF;
  if (encoding == Encoding::kUtf8) return size - text.size();
  return encoding == Encoding::kUtf16 && needs_pair ? 2 : 1;
}

size_t end_of_line(std::string_view text, size_t from) {
  const auto is_end = [](char byte) { return byte == '\n' || byte == '\r'; };
  return std::find_if(text.begin() + from, text.end(), is_end) - text.begin();
}

}  // namespace

uint32_t width_of(std::string_view text, Encoding encoding) {
  uint32_t width = 0;
  while (!text.empty()) width += take_character(text, encoding);
  return width;
}

size_t offset_at(std::string_view text, LinePosition position, Encoding encoding) {
  size_t begin = 0;
  for (uint32_t line = 0; line < position.line; ++line) {
    const size_t end = end_of_line(text, begin);
    if (end == text.size()) return end;
    begin = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  const size_t end = end_of_line(text, begin);
  std::string_view rest = text.substr(begin, end - begin);
  for (uint32_t width = 0; !rest.empty(); begin = end - rest.size()) {
    width += take_character(rest, encoding);
    if (width > position.character) break;
  }
  return begin;
}

}  // namespace floe::lsp
