#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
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

class Salvage;

// What the parts of the parser share: the place in the tokens, the tree so far, and its depth.
//
// An error after which the text still has one reading is only reported. Any other ends the item
// with Abandoned. Messages are built out of line, to keep the recursive functions' frames small.
//
// Under a Salvage, such an error leaves the parse stuck instead: the file seems to end there, so
// each rule returns what it has, with empty names and Error nodes for the rest.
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
  void fail(Span span, std::string message, std::string help);
  void fail_expecting(const char* expected, Span opening = {});
  // For a path like `std.Host`, which runs from `begin` to the last token taken.
  void fail_dotted_namespace(uint32_t begin);
  // Where a missing part belongs.
  [[nodiscard]] Span gap() const { return {previous_.span.end, previous_.span.end}; }

  // These serve a Salvage.
  void tolerate_errors(Salvage& salvage) { salvage_ = &salvage; }
  [[nodiscard]] Salvage* salvage() const { return salvage_; }
  void stick();
  void unstick();
  [[nodiscard]] bool is_stuck() const { return is_stuck_; }
  // The file seems to end at the next line that is indented no further than this, unless a closing
  // bracket starts that line.
  void set_fence(size_t indentation) { fence_ = indentation; }
  void lift_fence();
  [[nodiscard]] bool has_fence() const { return fence_.has_value(); }
  // The indentation of the line on which the token starts.
  [[nodiscard]] size_t indentation(const Token& token) const;
  struct Mark {
    Token previous;
    Token token;
    size_t expressions;
  };
  [[nodiscard]] Mark mark() const { return {previous_, token_, expressions_.size()}; }
  void rewind(const Mark& mark);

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
  void hold_back_token();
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
  Salvage* salvage_ = nullptr;
  std::optional<size_t> fence_;
  std::optional<Token> held_back_;  // The real token, while the file only seems to end.
  bool is_at_fence_ = false;
  bool is_stuck_ = false;
};

}  // namespace floe
