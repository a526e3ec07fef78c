#include "compiler/syntax/statements.h"

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_replace.h"
#include "compiler/syntax/expressions.h"
#include "compiler/syntax/salvage.h"

namespace floe {
namespace {

using enum TokenKind;

constexpr const char* kStatementOrEnd = "a statement or `end`";

ast::Block parse_block(ParseState& state, const Token& opening) {
  const ParseState::Level level(state);
  std::vector<ast::Statement> block;
  while (at_item_in_block(state, opening, starts_statement)) parse_statement(state, block);
  return state.keep(block);
}

[[gnu::noinline]] void parse_for(ParseState& state, ast::Statement& statement) {
  const Token keyword = state.token();
  auto& loop = statement.node.emplace<ast::For>();
  read_item(state, Extent::kLine, [&] {
    state.take();
    loop.variable = state.expect_name("the name of a variable");
    state.expect(kIn, "`in`");
    loop.iterable = parse_expression(state);
    state.expect(kColon, "`:`");
  });
  statement.span = state.span_from(keyword.span.begin);
  loop.body = parse_body(state, keyword);
}

// The line that starts with `if`, `elif` or `else`. Gives its condition, if it has one.
[[gnu::noinline]] ast::ExpressionPtr parse_branch(ParseState& state) {
  ast::ExpressionPtr condition = nullptr;
  state.begin_item();
  read_item(state, Extent::kLine, [&] {
    if (state.take().kind != kElse) condition = parse_expression(state);
    state.expect(kColon, "`:`");
  });
  return condition;
}

[[gnu::noinline]] void parse_if(ParseState& state, ast::Statement& statement) {
  const Token keyword = state.token();
  std::vector<ast::If::Arm> arms;
  do {
    const ast::ExpressionPtr condition = parse_branch(state);
    if (arms.empty()) statement.span = state.span_from(keyword.span.begin);
    arms.push_back({condition, parse_block(state, keyword)});
  } while (arms.back().condition != nullptr && (at_keyword_of_block(state, kElif, keyword) ||
                                                at_keyword_of_block(state, kElse, keyword)));
  close_block(state, keyword, kStatementOrEnd);
  statement.node = ast::If{state.keep(arms)};
}

[[gnu::noinline]] void check_assigned_variable(ParseState& state, const ast::Name& name,
                                               bool extends) {
  if (!extends) return reject_hyphen(state, name);
  state.error(name.span, "`+=` cannot extend the variable `" + std::string(name.text) + "`")
      .with_help("a variable is set once; `+=` adds to a relation, as in `host.files += file`");
}

[[gnu::noinline]] void parse_simple_statement(ParseState& state, ast::Statement& statement) {
  const uint32_t begin = state.token().span.begin;
  const ast::ExpressionPtr left = parse_expression(state);
  const auto* variable = std::get_if<ast::Variable>(&left->node);
  const bool is_bare = left->span.begin == begin;  // Not in parentheses.
  const bool is_target =
      is_bare && (variable != nullptr || std::holds_alternative<ast::Attribute>(left->node));
  if (is_target && (state.at(kAssign) || state.at(kPlusAssign))) {
    const bool extends = state.take().kind == kPlusAssign;
    if (variable != nullptr) check_assigned_variable(state, variable->name, extends);
    statement.node = ast::Assign{left, parse_expression(state), extends};
  } else {
    statement.node = left;
    // Two words in a row are a misspelt keyword and what it governs, and not two statements.
    if (variable != nullptr && state.salvage() != nullptr && starts_statement(state.token().kind) &&
        !state.at_start_of_line()) {
      state.stick();
    }
  }
  statement.span = state.span_from(begin);
}

[[gnu::noinline]] void read_simple_statement(ParseState& state, ast::Statement& statement) {
  if (read_item(state, Extent::kIndented, [&] { parse_simple_statement(state, statement); }))
    return;
  // A broken assignment still tells what it defines. Any other statement may be no statement.
  const auto* expression = std::get_if<ast::ExpressionPtr>(&statement.node);
  if (expression == nullptr) return;
  state.salvage()->lose_skipped_names();
  const auto* variable = std::get_if<ast::Variable>(&(*expression)->node);
  if (variable != nullptr && variable->name.is_whole()) {
    state.salvage()->lose_names_in(statement.span);
  }
}

}  // namespace

bool starts_statement(TokenKind kind) {
  return kind == kFor || kind == kIf || starts_expression(kind);
}

void parse_statement(ParseState& state, std::vector<ast::Statement>& block) {
  state.begin_item();
  ast::Statement& statement = block.emplace_back();
  if (state.at(kFor)) return parse_for(state, statement);
  if (state.at(kIf)) return parse_if(state, statement);
  read_simple_statement(state, statement);
}

ast::Block parse_body(ParseState& state, const Token& opening) {
  ast::Block body = parse_block(state, opening);
  close_block(state, opening, kStatementOrEnd);
  return body;
}

void reject_hyphen(ParseState& state, const ast::Name& name, Fault fault) {
  if (name.text.find('-') == std::string::npos) return;
  const std::string text(name.text);
  state.diagnostics()
      .error(fault, name.span, "the name `" + text + "` has a hyphen in it")
      .about(text)
      .with_help("write `" + absl::StrReplaceAll(text, {{"-", "_"}}) + "`");
}

}  // namespace floe
