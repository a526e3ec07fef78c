#include "compiler/report/text_difference.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace floe {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kContext = 24;

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

size_t start_of_character(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && is_continuation(text[at])) {
    --at;
  }
  return at;
}

std::vector<std::string_view> sorted_words(std::string_view text) {
  const auto is_in_word = [](char c) { return absl::ascii_isalnum(c) || !absl::ascii_isascii(c); };
  std::vector<std::string_view> words;
  while (!text.empty()) {
    const size_t size = std::ranges::find_if_not(text, is_in_word) - text.begin();
    words.push_back(text.substr(0, std::max<size_t>(size, 1)));
    text.remove_prefix(words.back().size());
  }
  std::ranges::sort(words);
  return words;
}

}  // namespace

std::string differing_part(std::string_view text, std::string_view other) {
  const size_t common = std::ranges::mismatch(text, other).in1 - text.begin();
  const bool is_short = std::max(text.size(), other.size()) <= kWidth;
  const size_t begin = is_short ? 0 : start_of_character(text, common - std::min(common, kContext));
  const size_t end = start_of_character(text, std::min(begin + kWidth, text.size()));
  return (begin > 0 ? "..." : "") + std::string(text.substr(begin, end - begin)) +
         (end < text.size() ? "..." : "");
}

bool have_same_words(std::string_view left, std::string_view right) {
  return left.size() == right.size() && sorted_words(left) == sorted_words(right);
}

}  // namespace floe
