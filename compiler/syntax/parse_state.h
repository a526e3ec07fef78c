#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/unexpected_token.h"
#include "model/arena.h"

namespace floe {

// What the parts of the parser share: the place in the tokens, the tree so far, and its depth.
//
// An error after which the text still has one reading is only reported. Any other ends the item
// with Abandoned. Messages are built out of line, to keep the recursive functions' frames small.
class ParseState {
 public:
  struct Abandoned {
    Diagnostic error;  // Not reported yet.
  };

  ParseState(const SourceFile& source, uint32_t max_nesting, Arena& arena,
             Diagnostics& diagnostics);

  [[nodiscard]] const Token& token() const { return token_; }
  [[nodiscard]] const Token& previous() const { return previous_; }
  [[nodiscard]] bool at(TokenKind kind) const { return token_.kind == kind; }
  [[nodiscard]] bool at_start_of_line() const { return starts_line(previous_, token_); }
  [[nodiscard]] bool starts_line(const Token& before, const Token& token) const;
  // Gives the tokens after token().
  [[nodiscard]] Lexer lookahead() const { return lexer_; }
  // From `begin` to the end of the last token taken.
  [[nodiscard]] Span span_from(uint32_t begin) const { return {begin, previous_.span.end}; }

  // An item is a definition, an attribute, a statement or a branch's first line.
  void begin_item() { item_ = token_; }
  // The first token of the one that began last.
  [[nodiscard]] const Token& item() const { return item_; }

  void skip_to(uint32_t offset);
  // The result is valid until the next token is taken.
  const Token& take();
  bool take_if(TokenKind kind);
  // `expected` completes "expected ...".
  const Token& expect(TokenKind kind, const char* expected);
  // The same, for the token that closes what starts at `opening`.
  void expect_closing(TokenKind kind, const char* expected, Span opening);
  ast::Name expect_name(const char* expected);

  // `a::b::c` or `a::b::C`. After it, previous() tells which.
  ast::Name path(const char* expected);
  ast::Name lower_case_path(const char* expected);
  ast::Name entity_path();

  template <typename Node>
  [[gnu::noinline]] ast::ExpressionPtr add(Span span, Node&& node) {
    return expressions_.emplace_back(arena_.make(ast::Expression{span, std::forward<Node>(node)}));
  }
  // These copy a finished part of the tree to the arena.
  template <typename List>
  ast::Items<typename List::value_type> keep(const List& items) {
    return arena_.copy(items);
  }
  std::string_view keep_text(std::string_view text) { return {keep(text).data(), text.size()}; }
  template <typename Part>
  const Part* keep_one(const Part& part) {
    return arena_.make(part);
  }
  [[nodiscard]] const std::vector<ast::ExpressionPtr>& expressions() const { return expressions_; }
  [[nodiscard]] const SourceFile& source() const { return source_; }

  [[nodiscard]] Diagnostics& diagnostics() { return diagnostics_; }
  Diagnostic& error(Span span, std::string message);
  [[noreturn]] static void fail(Span span, std::string message, std::string help);
  [[noreturn]] void fail_expecting(const char* expected, Span opening = {});
  // For a path like `std.Host`, which runs from `begin` to the last token taken.
  [[noreturn]] void fail_dotted_namespace(uint32_t begin);

  // One level of brackets or blocks, for as long as it lives.
  class Level {
   public:
    explicit Level(ParseState& state) : state_(state) { state.reach(++state.depth_); }
    ~Level() { --state_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    ParseState& state_;
  };

  // A tree that grows at its root, such as `a.b.c`: each new root pushes all that was parsed since
  // the tower began one level down.
  class Tower {
   public:
    explicit Tower(ParseState& state)
        : state_(state), deepest_outside_(std::exchange(state.deepest_, state.depth_)) {}
    ~Tower() { state_.deepest_ = std::max(state_.deepest_, deepest_outside_); }
    Tower(const Tower&) = delete;
    Tower& operator=(const Tower&) = delete;

    void grow() { state_.reach(state_.deepest_ + 1); }

   private:
    ParseState& state_;
    uint32_t deepest_outside_;
  };

 private:
  void reach(uint32_t depth) {
    if (depth > max_nesting_) fail_too_deep();
    deepest_ = std::max(deepest_, depth);
  }
  [[noreturn]] void fail_too_deep();
  // The path that runs from `begin` to the last token taken, whose tokens have `size` bytes.
  ast::Name path_from(uint32_t begin, size_t size);
  [[nodiscard]] UnexpectedToken place() const;

  const SourceFile& source_;
  Arena& arena_;
  std::vector<ast::ExpressionPtr> expressions_;
  Diagnostics& diagnostics_;
  Lexer lexer_;
  Token previous_;
  Token token_;
  Token item_;
  uint32_t max_nesting_;
  uint32_t depth_ = 0;
  uint32_t deepest_ = 0;  // Within the innermost tower.
};

}  // namespace floe
