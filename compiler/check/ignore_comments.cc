#include "compiler/check/ignore_comments.h"

#include <algorithm>

#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

constexpr std::string_view kOpening = "# floe: ignore[";

bool names(std::string_view line, std::string_view warning) {
  const size_t start = line.find(kOpening);
  if (start == line.npos) return false;
  line.remove_prefix(start + kOpening.size());
  return line.substr(0, line.find(']')).find(warning) != line.npos;
}

}  // namespace

bool IgnoreComments::turn_off(std::string_view warning, const SourceFile& file, uint32_t offset) {
  const std::vector<Span>& strings = long_strings(file);
  const auto string = std::ranges::upper_bound(strings, offset, {}, &Span::end);
  const Span extent =
      string != strings.end() && string->begin <= offset ? *string : Span{offset, offset};
  if (names(file.position(extent.end).line_text, warning)) return true;
  const Position first = file.position(extent.begin);
  if (first.line == 1) return false;
  const std::string_view above =
      file.position(file.base + (first.line_text.data() - file.text.data()) - 1).line_text;
  return above.find('#') == above.find_first_not_of(" \t") && names(above, warning);
}

const std::vector<Span>& IgnoreComments::long_strings(const SourceFile& file) {
  const auto [entry, is_new] = long_strings_.try_emplace(&file);
  if (is_new && file.text.find(kOpening) != file.text.npos) {
    Lexer lexer(file);
    for (Token token = lexer.next(); token.kind != TokenKind::kEndOfFile; token = lexer.next()) {
      if (token.kind == TokenKind::kLongString) entry->second.push_back(token.span);
    }
  }
  return entry->second;
}

}  // namespace floe
