#pragma once

#include <cstddef>
#include <string_view>

#include "compiler/source/source_map.h"
#include "compiler/syntax/token.h"

namespace floe {

// Cuts UTF-8 text into tokens, and skips spaces, line ends and comments. It never fails: a fault is
// a token that no rule of the grammar accepts. To look ahead, copy it.
class Lexer {
 public:
  explicit Lexer(const SourceFile& file) : text_(file.text), base_(file.base) {}

  Token next();
  void skip_to(uint32_t offset) { position_ = offset - base_; }

 private:
  // Zero past the end.
  [[nodiscard]] char at(size_t index) const { return index < text_.size() ? text_[index] : '\0'; }
  Token take(TokenKind kind, size_t end);

  void skip_blanks();
  Token word();
  Token number();
  Token string();
  Token punctuation();

  // Each gives the index after the token that starts at `start`, or npos if there is none.
  [[nodiscard]] size_t end_of_quoted(size_t start) const;
  [[nodiscard]] size_t end_of_long_string(size_t start) const;
  [[nodiscard]] size_t end_of_regex(size_t start) const;

  std::string_view text_;
  uint32_t base_;
  size_t position_ = 0;
};

// The index of the first character from `index` on that is not white space to Python.
size_t skip_white_space(std::string_view text, size_t index);

}  // namespace floe
