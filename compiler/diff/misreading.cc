#include "compiler/diff/misreading.h"

#include <charconv>
#include <cstdint>

#include "model/operations/unicode.h"

namespace floe {
namespace {

constexpr char32_t kFirstWide = 0x80;

// Removes and returns the first character, which may be spelled as an escape.
char32_t take_character(std::string_view& spelling) {
  const size_t digits = spelling.starts_with("\\x")   ? 2
                        : spelling.starts_with("\\u") ? 4
                        : spelling.starts_with("\\U") ? 8
                                                      : 0;
  uint32_t escaped = 0;
  if (digits == 0 || spelling.size() < 2 + digits) return take_code_point(spelling);
  const char* end = spelling.data() + 2 + digits;
  if (std::from_chars(end - digits, end, escaped, 16).ptr != end) return take_code_point(spelling);
  spelling.remove_prefix(2 + digits);
  return escaped;
}

// Removes the bytes of the character, if the spelling starts with them.
bool take_misread(std::string_view& spelling, char32_t character) {
  std::string bytes;
  append_code_point(bytes, character);
  std::string_view rest = spelling;
  for (const char byte : bytes) {
    if (rest.empty() || take_character(rest) != static_cast<uint8_t>(byte)) return false;
  }
  spelling = rest;
  return true;
}

}  // namespace

bool is_misreading(std::string_view theirs, std::string_view ours) {
  if (theirs == ours) return false;
  while (!theirs.empty() && !ours.empty()) {
    const char32_t character = take_character(ours);
    if (!take_misread(theirs, character) && take_character(theirs) != character) return false;
  }
  return theirs.empty() && ours.empty();
}

std::string ascii_outline(std::string_view spelling) {
  std::string outline;
  while (!spelling.empty()) {
    if (const char32_t next = take_character(spelling); next < kFirstWide) {
      outline += static_cast<char>(next);
    }
  }
  return outline;
}

}  // namespace floe
