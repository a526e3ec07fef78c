#include "compiler/diff/line_diff.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <unictype.h>

#include <algorithm>
#include <set>
#include <span>
#include <string>
#include <utility>

#include "compiler/diagnostics/counted.h"
#include "model/compare/alignment.h"
#include "model/operations/unicode.h"

namespace floe {
namespace {

using Text = std::span<const TextLine>;

constexpr size_t kContext = 2;

std::string without_spaces(std::string text) {
  std::erase_if(text, absl::ascii_isspace);
  return text;
}

// Spaces between words stay as they are, unless they are what differs.
std::string with_visible_spaces(std::string_view text, bool shows_all) {
  const size_t trailing = text.size() - (text.find_last_not_of(" \t\r") + 1);
  std::string shown;
  while (!text.empty()) {
    const std::string_view start = text;
    const char32_t next = take_code_point(text);
    if (next == '\t') {
      shown += "→";
    } else if (next == ' ' && (shows_all || text.size() < trailing)) {
      shown += "·";
    } else if (next > 0x7f && (uc_is_property_white_space(next) ||
                               uc_is_property_default_ignorable_code_point(next))) {
      shown += fmt::format("<U+{:04X}>", static_cast<uint32_t>(next));
    } else {
      shown += start.substr(0, start.size() - text.size());
    }
  }
  return shown;
}

void add_changed(Text before, Text after, Lines& lines) {
  const std::array<Text, 2> sides = {before, after};
  std::array<std::set<std::string_view>, 2> texts;
  std::array<std::set<std::string>, 2> words;
  for (const Side side : {kLeft, kRight}) {
    for (const TextLine& line : sides[side]) {
      texts[side].insert(line.text);
      words[side].insert(without_spaces(line.text));
    }
  }
  for (const Side side : {kLeft, kRight}) {
    const Side other = side == kLeft ? kRight : kLeft;
    for (const TextLine& line : sides[side]) {
      // Lines that differ in a secret alone read the same.
      const bool differs_in_spaces =
          !texts[other].contains(line.text) && words[other].contains(without_spaces(line.text));
      lines.push_back({1, sign_of(side), with_visible_spaces(line.text, differs_in_spaces)});
    }
  }
}

// Shared lines, of which only those beside a change are shown.
void add_context(Text shared, bool follows_change, bool precedes_change, Lines& lines) {
  const size_t head = follows_change ? kContext : 0;
  const size_t tail = precedes_change ? kContext : 0;
  for (size_t i = 0; i < shared.size(); ++i) {
    if (i == head && shared.size() > head + tail + 1) {
      const size_t hidden = shared.size() - head - tail;
      lines.push_back({1, ' ', fmt::format("({})", counted(hidden, "unchanged line"))});
      i += hidden - 1;
    } else {
      lines.push_back({1, ' ', shared[i].text});
    }
  }
}

std::vector<uint64_t> hashes_of(Text text) {
  std::vector<uint64_t> hashes;
  for (const TextLine& line : text) hashes.push_back(line.hash);
  return hashes;
}

// Returns whether the text ends in a line break, after which no line follows.
bool drop_last_break(std::vector<TextLine>& text) {
  const bool has_break = text.size() > 1 && text.back().text.empty();
  if (has_break) text.pop_back();
  return has_break;
}

}  // namespace

void add_line_diff(std::vector<TextLine> before, std::vector<TextLine> after, Lines& lines) {
  const std::array has_break = {drop_last_break(before), drop_last_break(after)};
  auto shared = align(hashes_of(before), hashes_of(after));
  shared.emplace_back(before.size(), after.size());
  size_t left = 0;
  size_t right = 0;
  size_t run = 0;  // Of shared lines, up to `left`.
  for (const auto& [next_left, next_right] : shared) {
    const bool differs = next_left != left || next_right != right;
    if (differs || next_left == before.size()) {
      add_context(Text(before).subspan(left - run, run), run != left || run != right, differs,
                  lines);
      add_changed(Text(before).subspan(left, next_left - left),
                  Text(after).subspan(right, next_right - right), lines);
      run = 0;
    }
    left = next_left + 1;
    right = next_right + 1;
    ++run;
  }
  if (has_break[kLeft] != has_break[kRight]) {
    lines.push_back({1, has_break[kLeft] ? '-' : '+', "(a line break at the end)"});
  }
}

}  // namespace floe
