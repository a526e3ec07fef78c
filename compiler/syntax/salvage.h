#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/parse_state.h"

namespace floe {

// How far an item reaches if it is broken.
enum class Extent : uint8_t {
  kLine,      // The first line of a block.
  kIndented,  // With the lines after it that are indented further.
};

// Guides a second parse of a file with a syntax error, which reports nothing and keeps all it can.
//
// The grammar ignores line ends, so the error in a half-typed `x = a.` shows only on the next line,
// and is reported there. To keep both lines, a broken item is read again within its own.
class Salvage {
 public:
  enum class Blocks : uint8_t { kByEnd, kByIndentation };

  // Both must outlive the parse.
  Salvage(ParseState& state, Blocks blocks) : state_(state), blocks_(blocks) {
    state.tolerate_errors(*this);
  }

  // It may call `parse` twice. False if the item is broken: its rest has then been skipped.
  bool read_item(Extent extent, absl::FunctionRef<void()> parse);
  // Skips an item that has no place where it stands.
  void skip_item();
  // After an element between brackets that began at `begin` and has no comma behind it. Whether
  // another element has been found.
  bool find_next_element(uint32_t begin);

  // Skips to the next item of the block that `opening` began. False at the end of the block.
  bool find_item_in_block(const Token& opening, bool (*starts_item)(TokenKind));
  // Whether the `end`, `elif` or `else` that comes next is of that block.
  [[nodiscard]] bool is_aligned_with(const Token& opening) const;
  void note_unpaired_end() { has_unpaired_end_ = true; }
  // If so, the indentation is a better guide to the blocks.
  [[nodiscard]] bool has_unpaired_end() const { return has_unpaired_end_; }

  // The words there may have been meant as the names of definitions.
  void lose_names_in(Span span);
  // Loses the names that the last broken item has skipped.
  void lose_skipped_names() { lose_names_in(skipped_); }
  // Fills in what `file` says of its broken parts.
  void describe(ast::File& file);

 private:
  [[nodiscard]] bool may_follow_on_same_line() const;

  ParseState& state_;
  Blocks blocks_;
  bool has_unpaired_end_ = false;
  bool has_skipped_element_ = false;
  // A parse without a fence has failed here. Trying each item before it would be quadratic.
  uint32_t failed_at_ = 0;
  Span skipped_;
  std::vector<Span> broken_;
  std::vector<std::string_view> lost_names_;
};

// These serve both parses of a file.

template <typename Parse>
bool read_item(ParseState& state, Extent extent, const Parse& parse) {
  if (state.salvage() != nullptr) return state.salvage()->read_item(extent, parse);
  parse();
  return true;
}

// Takes the comma after an element that began at `begin`. Whether another may follow.
inline bool take_separator(ParseState& state, uint32_t begin) {
  return state.take_if(TokenKind::kComma) ||
         (state.salvage() != nullptr && state.salvage()->find_next_element(begin));
}

inline bool at_item_in_block(ParseState& state, const Token& opening,
                             bool (*starts_item)(TokenKind)) {
  return state.salvage() != nullptr ? state.salvage()->find_item_in_block(opening, starts_item)
                                    : starts_item(state.token().kind);
}

// Whether that keyword comes next, as a part of the block that `opening` began.
inline bool at_keyword_of_block(const ParseState& state, TokenKind kind, const Token& opening) {
  return state.at(kind) &&
         (state.salvage() == nullptr || state.salvage()->is_aligned_with(opening));
}

void close_block(ParseState& state, const Token& opening, const char* expected);

}  // namespace floe
