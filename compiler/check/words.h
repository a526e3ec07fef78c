#pragma once

#include <absl/strings/ascii.h>

#include <string_view>

namespace floe {

// Whether the name stands in the text, and not as a part of a longer one.
inline bool has_word(std::string_view text, std::string_view name) {
  const auto is_in_word = [&](size_t index) {
    return index < text.size() && (absl::ascii_isalnum(text[index]) || text[index] == '_');
  };
  for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    if (!is_in_word(at - 1) && !is_in_word(at + name.size())) return true;
  }
  return false;
}

}  // namespace floe
