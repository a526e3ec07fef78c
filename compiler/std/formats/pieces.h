#pragma once

#include <algorithm>
#include <string_view>

namespace floe::stdlib {

// Whether `holds` is true of each piece between separators. An empty text is one empty piece.
template <typename Predicate>
bool all_pieces(std::string_view text, char separator, Predicate holds) {
  for (size_t at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    if (!holds(text.substr(0, at))) {
      return false;
    }
    text.remove_prefix(at + 1);
  }
  return holds(text);
}

// What follows the last separator, or else the whole text.
inline std::string_view last_piece(std::string_view text, char separator) {
  return text.substr(text.rfind(separator) + 1);
}

inline bool is_digits(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char letter) { return letter >= '0' && letter <= '9'; });
}

}  // namespace floe::stdlib
