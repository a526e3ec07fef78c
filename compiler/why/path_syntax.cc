#include "compiler/why/path_syntax.h"

#include <utility>

#include "compiler/diagnostics/encoding.h"
#include "compiler/syntax/constants.h"
#include "compiler/syntax/expressions.h"
#include "compiler/syntax/parse_state.h"

namespace floe {
namespace {

using enum TokenKind;

ast::ExpressionPtr path(ParseState& state);

ast::Arguments query(ParseState& state) {
  const Span opening = state.expect(kOpenBracket, "`[` and the attributes to look for").span;
  ast::Arguments arguments;
  while (!state.at(kCloseBracket)) {
    ast::Name name = state.expect_name("`name=value`");
    state.expect(kAssign, "`=` and a value");
    arguments.keywords.push_back({std::move(name), path(state)});
    if (!state.take_if(kComma)) break;
  }
  state.expect_closing(kCloseBracket, "`,` or `]`", opening);
  return arguments;
}

bool at_query(const ParseState& state) {
  Lexer ahead = state.lookahead();
  const TokenKind first = ahead.next().kind;
  return state.at(kOpenBracket) &&
         (first == kCloseBracket || (first == kName && ahead.next().kind == kAssign));
}

ast::ExpressionPtr start(ParseState& state) {
  if (is_constant(state.token().kind)) return parse_constant(state);
  if (state.at(kOpenBracket) || state.at(kOpenBrace)) return parse_expression(state);
  ast::Name name = state.path("a variable or a lookup");
  const Span span = name.span;
  if (state.previous().kind == kName) return state.add(span, ast::Variable{std::move(name)});
  ast::Lookup lookup{std::move(name), query(state)};
  return state.add(state.span_from(span.begin), std::move(lookup));
}

ast::ExpressionPtr path(ParseState& state) {
  const uint32_t begin = state.token().span.begin;
  ParseState::Tower tower(state);
  const ParseState::Level level(state);
  const auto add = [&](auto node) {
    tower.grow();
    return state.add(state.span_from(begin), std::move(node));
  };
  for (ast::ExpressionPtr value = start(state);;) {
    if (state.take_if(kDot)) {
      ast::Name name = state.expect_name("the name of an attribute");
      value = at_query(state) ? add(ast::RelationLookup{value, std::move(name), query(state)})
                              : add(ast::Attribute{value, std::move(name)});
    } else if (state.take_if(kOpenBracket)) {
      const ast::ExpressionPtr key = path(state);
      state.expect(kCloseBracket, "`]`");
      value = add(ast::Subscript{value, key});
    } else {
      return value;
    }
  }
}

}  // namespace

ast::ExpressionPtr parse_path(const SourceFile& source, uint32_t max_nesting, ast::File& file,
                              Diagnostics& diagnostics) try {
  if (!check_utf8(source, Fault::kSyntax, diagnostics)) return nullptr;
  ParseState state(source, max_nesting, file, diagnostics);
  const ast::ExpressionPtr result = path(state);
  state.expect(kEndOfFile, "`.`, `[` or nothing more");
  return diagnostics.has_errors() ? nullptr : result;
} catch (ParseState::Abandoned& abandoned) {
  abandoned.error.notes.clear();  // They speak of lines and files.
  diagnostics.add(
      abandoned.error.with_help("name a part of the model, as in `Host[name=\"a\"].os`"));
  return nullptr;
}

}  // namespace floe
