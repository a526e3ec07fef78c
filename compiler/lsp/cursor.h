#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/source/source_map.h"
#include "compiler/syntax/token.h"

namespace floe::lsp {

// What the text before an offset says of it. It comes from the tokens alone, since the code at a
// cursor is seldom whole.
struct Cursor {
  enum class Text : uint8_t { kCode, kComment, kString, kPlaceholder };

  // A bracket that is open at the cursor.
  struct Bracket {
    TokenKind kind;
    Span callee;                             // The path right before it. It may be empty.
    std::vector<std::string_view> keywords;  // Before the cursor.
    std::string_view keyword;                // The name of the argument that the cursor is in.
    uint32_t commas = 0;
  };
  // A block that is open at the cursor.
  struct Block {
    TokenKind keyword;  // `entity`, `implementation`, `for`, `if` or `else`. An `elif` is an `if`.
    uint32_t offset;    // Where the keyword is. For `else`, where the branch before starts.
  };

  // A clause `for NAME in PATH` of a comprehension.
  struct Clause {
    std::string_view name;
    Span path;  // It is empty if the list is any other expression.
  };

  Cursor(const SourceFile& source, uint32_t offset);

  [[nodiscard]] TokenKind first() const {
    return statement.empty() ? TokenKind::kEndOfFile : statement.front().kind;
  }
  [[nodiscard]] TokenKind last() const {
    return statement.empty() ? TokenKind::kEndOfFile : statement.back().kind;
  }
  [[nodiscard]] bool follows(TokenKind kind) const;
  [[nodiscard]] bool is_in_entity() const {
    return !blocks.empty() && blocks.back().keyword == TokenKind::kEntity;
  }
  // The path, such as `a::b.c`, that ends with this token of the statement.
  [[nodiscard]] Span path_ending_at(size_t token) const;

  Text text = Text::kCode;
  // What is being typed, up to the cursor: a path such as `a::b.c`, or the start of a string's
  // text.
  Span typed;
  Span word;                     // The last part of that, which a completion replaces.
  std::vector<Token> statement;  // The tokens before what is being typed.
  std::vector<Bracket> brackets;
  std::vector<Block> blocks;
  // The keywords after the cursor in the innermost bracket, if that bracket is closed.
  std::vector<std::string_view> later_keywords;
  // The clauses after the cursor in the closed comprehensions around it, each before those that
  // it can see.
  std::vector<Clause> later_clauses;
};

}  // namespace floe::lsp
