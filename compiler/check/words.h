#pragma once

#include <absl/strings/ascii.h>

#include <algorithm>
#include <string_view>

namespace floe {

inline bool is_in_word(char c) { return absl::ascii_isalnum(c) || c == '_'; }

template <typename Visit>
void for_each_word(std::string_view text, Visit visit) {
  for (const char* at = text.begin(); at != text.end();) {
    const char* begin = std::find_if(at, text.end(), is_in_word);
    at = std::find_if_not(begin, text.end(), is_in_word);
    if (begin != at) visit(std::string_view(begin, at));
  }
}

// Whether the name stands in the text, and not as a part of a longer one.
inline bool has_word(std::string_view text, std::string_view name) {
  bool is_found = false;
  for_each_word(text, [&](std::string_view word) { is_found = is_found || word == name; });
  return is_found;
}

}  // namespace floe
