#include "compiler/syntax/recovery.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "compiler/syntax/constants.h"
#include "compiler/syntax/expressions.h"

namespace floe {
namespace {

using enum TokenKind;

// Past this, the file is no model at all. It also keeps the searches for line ends linear.
constexpr size_t kMostErrors = 100;

bool opens_block(TokenKind kind) {
  return kind == kEntity || kind == kImplementation || kind == kFor || kind == kIf ||
         kind == kElif || kind == kElse;
}

// A line that starts with a literal or a bracket nearly always continues another.
bool usually_starts_item(const Token& token) {
  const TokenKind kind = token.kind;
  return kind == kName || kind == kEntityName || kind == kDict || kind == kEnd ||
         opens_block(kind) || token.starts_definition();
}

bool may_end_item(const Token& token) {
  const TokenKind kind = token.kind;
  return kind == kName || kind == kEntityName || is_constant(kind) || token.is_closing() ||
         kind == kColon || kind == kEnd || kind == kDefined || kind == kUndef || kind == kParents ||
         kind == kElse || kind == kSlash || kind == kIllegal || kind == kUnterminated;
}

// The length of a comment as C has it, or of a string that ends on its second line. `rest` starts
// with `first`.
size_t size_of_stray_text(std::string_view rest, const Token& first) {
  if (rest.starts_with("/*")) return rest.find("*/") == rest.npos ? 0 : rest.find("*/") + 2;
  if (first.kind != kUnterminated) return 0;
  const std::string_view lines = rest.substr(0, rest.find('\n', first.text.size() + 1));
  const bool is_closed = lines[lines.find_last_not_of(" ,)]}")] == rest.front() &&
                         std::ranges::count(lines, rest.front()) == 2;
  return is_closed ? lines.size() : 0;
}

}  // namespace

bool has_odd_triple_quotes(std::string_view text) {
  constexpr std::string_view kQuotes = R"(""")";
  bool is_odd = false;
  for (size_t at = text.find(kQuotes); at != text.npos; at = text.find(kQuotes, at + 3)) {
    is_odd = !is_odd;
  }
  return is_odd;
}

bool Recovery::report(Diagnostic error) {
  if (++errors_ == kMostErrors) {
    error.with_note("the rest of this file is not read, as it has too many errors");
  }
  const bool is_last = error.fault == Fault::kLimit || errors_ == kMostErrors;
  if (is_last || !is_echo()) state_.diagnostics().add(std::move(error));
  lost_at_ = state_.token().span.begin;
  items_since_error_ = 0;
  return !is_last;
}

void Recovery::find_next_item() {
  if (!lost_at_) return;
  if (items_since_error_ == 0) {
    const bool is_in_quotes = state_.previous().text == R"("")" && state_.at(kUnterminated);
    if (is_in_quotes || has_odd_triple_quotes(state_.source().text_from(*lost_at_))) {
      skip_to_definition_at_margin();
    } else {
      const size_t stray = size_of_stray_text(state_.source().text_from(*lost_at_), state_.token());
      while (state_.token().span.begin < *lost_at_ + stray) state_.take();
      skip_rest_of_item();
    }
  }
  ++items_since_error_;
  const Token& token = state_.token();
  // A definition that had no place may have lost its indentation, and not the `end` before it.
  if (token.starts_definition() && token.span.begin != *lost_at_ &&
      state_.source().position(token.span.begin).column == 1) {
    lost_at_.reset();
  }
}

// The parse may have gone on in the middle of a list of arguments. That shows at once.
bool Recovery::is_echo() const {
  if (!lost_at_) return false;
  const Token& token = state_.token();
  const SourceFile& source = state_.source();
  const bool separates = token.kind == kComma || token.kind == kColon || token.is_closing();
  return source.position(token.span.begin).line == source.position(*lost_at_).line ||
         (separates && token.span == state_.item().span && items_since_error_ <= 2);
}

// Lines that are indented further than the item's first belong to it, unless it opens a block.
void Recovery::skip_rest_of_item() {
  const SourceFile& source = state_.source();
  const Token item = state_.item();
  const std::string_view first_line = source.position(item.span.begin).line_text;
  const bool has_body = opens_block(item.kind) || first_line.ends_with(':');
  while (!state_.at(kEndOfFile)) {
    const Token& token = state_.token();
    if (token.span != item.span && state_.at_start_of_line()) {
      const bool is_level = state_.indentation(token) <= state_.indentation(item);
      if (is_level && (token.starts_definition() || token.kind == kEnd)) return;
      if (is_level || has_body) {
        if (usually_starts_item(token) && may_end_item(state_.previous())) return;
      } else if (!item.starts_definition() && starts_expression(token.kind)) {
        parse_argument();
        continue;
      }
    }
    state_.take();
  }
}

// Or an item of a list or dict. One statement may hold pages of them.
void Recovery::parse_argument() {
  const TokenKind second = state_.lookahead().next().kind;
  if ((state_.at(kName) && second == kAssign) || (state_.at(kString) && second == kColon)) {
    state_.take();
    state_.take();
  }
  parse_expression(state_);
  if (!state_.at_start_of_line() && !state_.token().is_closing() && !state_.at(kComma) &&
      !state_.at(kColon) && !state_.at(kFor) && !state_.at(kIf) && !state_.at(kEndOfFile)) {
    state_.fail_expecting("`,` or a closing bracket");
  }
}

void Recovery::skip_to_definition_at_margin() {
  const std::string_view rest = state_.source().text_from(*lost_at_);
  for (size_t end = rest.find('\n'); end != rest.npos; end = rest.find('\n', end + 1)) {
    if (end + 1 == rest.size() || rest[end + 1] < 'a') continue;
    state_.skip_to(*lost_at_ + end + 1);
    if (state_.token().starts_definition()) return;
  }
  state_.skip_to(*lost_at_ + rest.size());
}

}  // namespace floe
