#include "compiler/report/text_difference.h"

#include <algorithm>
#include <cstddef>

#include "model/operations/text.h"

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

}  // namespace

std::string differing_part(std::string_view text, std::string_view other) {
  const size_t common = std::ranges::mismatch(text, other).in1 - text.begin();
  const bool is_short = std::max(text.size(), other.size()) <= kWidth;
  const size_t begin = is_short ? 0 : start_of_character(text, common - std::min(common, kContext));
  const size_t end = start_of_character(text, std::min(begin + kWidth, text.size()));
  return (begin > 0 ? "..." : "") + std::string(text.substr(begin, end - begin)) +
         (end < text.size() ? "..." : "");
}

std::array<std::string, 2> spell_sides(const FieldChange& change,
                                       const std::array<Instance*, 2>& instances) {
  std::array<std::string, 2> texts;
  for (const Side side : {kLeft, kRight}) {
    if (!change.is_relation()) {
      texts[side] = change.values[side].is_ready() ? spell(change.values[side]) : "(absent)";
      continue;
    }
    for (const Value member : change.column->members(side, *instances[side])) {
      texts[side] += (texts[side].empty() ? "" : ", ") + spell(member);
    }
    texts[side] = "[" + texts[side] + "]";
  }
  return texts;
}

}  // namespace floe
