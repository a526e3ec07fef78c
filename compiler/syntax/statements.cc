#include "compiler/syntax/statements.h"

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_replace.h"
#include "compiler/syntax/expressions.h"

namespace floe {
namespace {

using enum TokenKind;

constexpr const char* kStatementOrEnd = "a statement or `end`";

ast::Block parse_block(ParseState& state) {
  const ParseState::Level level(state);
  std::vector<ast::Statement> block;
  while (starts_statement(state.token().kind)) parse_statement(state, block);
  return state.keep(block);
}

[[gnu::noinline]] void parse_for(ParseState& state, ast::Statement& statement) {
  const Span keyword = state.take().span;
  auto& loop = statement.node.emplace<ast::For>();
  loop.variable = state.expect_name("the name of a variable");
  state.expect(kIn, "`in`");
  loop.iterable = parse_expression(state);
  state.expect(kColon, "`:`");
  statement.span = state.span_from(keyword.begin);
  loop.body = parse_body(state, keyword);
}

[[gnu::noinline]] void parse_if(ParseState& state, ast::Statement& statement) {
  const Span keyword = state.take().span;
  std::vector<ast::If::Arm> arms;
  do {
    const ast::ExpressionPtr condition = parse_expression(state);
    state.expect(kColon, "`:`");
    if (arms.empty()) statement.span = state.span_from(keyword.begin);
    arms.push_back({condition, parse_block(state)});
    if (state.at(kElif) || state.at(kElse)) state.begin_item();
  } while (state.take_if(kElif));
  if (state.take_if(kElse)) {
    state.expect(kColon, "`:`");
    arms.push_back({nullptr, parse_block(state)});
  }
  state.expect_closing(kEnd, kStatementOrEnd, keyword);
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
  }
  statement.span = state.span_from(begin);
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
  parse_simple_statement(state, statement);
}

ast::Block parse_body(ParseState& state, Span opening) {
  ast::Block body = parse_block(state);
  state.expect_closing(kEnd, kStatementOrEnd, opening);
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
