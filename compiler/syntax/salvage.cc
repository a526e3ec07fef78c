#include "compiler/syntax/salvage.h"

#include <algorithm>
#include <string>

#include "absl/strings/ascii.h"
#include "compiler/syntax/statements.h"

namespace floe {

using enum TokenKind;

bool Salvage::read_item(Extent extent, absl::FunctionRef<void()> parse) {
  const Token first = state_.token();
  if (first.span.begin >= failed_at_) {
    const ParseState::Mark start = state_.mark();
    parse();
    if (!state_.is_stuck() && (state_.at(kEndOfFile) || state_.at_start_of_line())) return true;
    failed_at_ = state_.token().span.begin;
    state_.rewind(start);
  }

  state_.set_fence(extent == Extent::kLine ? SIZE_MAX : state_.indentation(first));
  has_skipped_element_ = false;
  parse();
  const bool is_complete =
      !state_.is_stuck() &&
      (extent == Extent::kLine || state_.at(kEndOfFile) || may_follow_on_same_line());
  const uint32_t parsed_end = state_.previous().span.end;
  if (!is_complete) {
    state_.unstick();
    while (!state_.at(kEndOfFile)) state_.take();
  }
  state_.lift_fence();
  if (is_complete && !has_skipped_element_) return true;
  skipped_ = state_.span_from(parsed_end);
  broken_.push_back(state_.span_from(first.span.begin));
  return false;
}

bool Salvage::may_follow_on_same_line() const {
  const Token& token = state_.token();
  return starts_statement(token.kind) || token.starts_definition() || token.kind == kDict ||
         token.kind == kEnd || token.kind == kElif || token.kind == kElse;
}

void Salvage::skip_item() {
  has_unpaired_end_ |= state_.at(kEnd);
  read_item(state_.at(kEnd) ? Extent::kLine : Extent::kIndented, [&] {
    state_.take();
    state_.stick();
  });
  lose_skipped_names();
}

bool Salvage::find_next_element(uint32_t begin) {
  if (!state_.has_fence() || (!state_.is_stuck() && state_.token().is_closing())) return false;
  has_skipped_element_ = true;
  state_.unstick();
  for (size_t depth = 0; !state_.at(kEndOfFile); state_.take()) {
    const Token& token = state_.token();
    if (depth == 0) {
      if (token.is_closing()) return false;
      if (state_.take_if(kComma)) return true;
      if (token.span.begin > begin && state_.at_start_of_line()) return true;
    }
    depth += token.is_opening() ? 1 : 0;
    depth -= token.is_closing() ? 1 : 0;
  }
  return false;
}

bool Salvage::find_item_in_block(const Token& opening, bool (*starts_item)(TokenKind)) {
  for (; !state_.at(kEndOfFile); skip_item()) {
    const Token& token = state_.token();
    if (blocks_ == Blocks::kByIndentation && state_.at_start_of_line()) {
      if (state_.indentation(token) <= state_.indentation(opening)) return false;
    } else if (token.kind == kEnd || token.starts_definition() ||
               (opening.kind == kIf && (token.kind == kElif || token.kind == kElse))) {
      return false;
    }
    if (starts_item(token.kind)) return true;
  }
  return false;
}

bool Salvage::is_aligned_with(const Token& opening) const {
  return blocks_ == Blocks::kByEnd || !state_.at_start_of_line() ||
         state_.indentation(state_.token()) == state_.indentation(opening);
}

void Salvage::lose_names_in(Span span) {
  if (!span.is_located()) return;
  const auto is_in_word = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  const std::string_view text = state_.source().text_of(span);
  for (const auto* end = text.begin(); end != text.end();) {
    const auto* begin = std::find_if(end, text.end(), is_in_word);
    end = std::find_if_not(begin, text.end(), is_in_word);
    if (begin == end || (!absl::ascii_isalpha(*begin) && *begin != '_')) continue;
    lost_names_.emplace_back(begin, end);
    // The slip may be the case of its first letter.
    std::string recased(begin, end);
    recased[0] =
        absl::ascii_isupper(*begin) ? absl::ascii_tolower(*begin) : absl::ascii_toupper(*begin);
    lost_names_.push_back(state_.keep_text(recased));
  }
}

void Salvage::describe(ast::File& file) {
  std::ranges::sort(lost_names_);
  lost_names_.erase(std::ranges::unique(lost_names_).begin(), lost_names_.end());
  file.lost_names = state_.keep(lost_names_);
  file.broken = state_.keep(broken_);
}

void close_block(ParseState& state, const Token& opening, const char* expected) {
  if (state.salvage() == nullptr) {
    state.expect_closing(kEnd, expected, opening.span);
  } else if (at_keyword_of_block(state, kEnd, opening)) {
    state.take();
  } else {
    state.salvage()->note_unpaired_end();
  }
}

}  // namespace floe
