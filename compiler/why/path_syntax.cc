#include "compiler/why/path_syntax.h"

#include <vector>

#include "compiler/diagnostics/encoding.h"
#include "compiler/syntax/constants.h"
#include "compiler/syntax/expressions.h"
#include "compiler/syntax/parse_state.h"

namespace floe {
namespace {

using enum TokenKind;

ast::ExpressionPtr path(ParseState& state);

const ast::Arguments* query(ParseState& state) {
  const Span opening = state.expect(kOpenBracket, "`[` and the attributes to look for").span;
  std::vector<ast::Arguments::Keyword> keywords;
  while (!state.at(kCloseBracket)) {
    const ast::Name name = state.expect_name("`name=value`");
    state.expect(kAssign, "`=` and a value");
    keywords.push_back({name, path(state)});
    if (!state.take_if(kComma)) break;
  }
  state.expect_closing(kCloseBracket, "`,` or `]`", opening);
  return state.keep_one(ast::Arguments{{}, state.keep(keywords), {}});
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
  const ast::Name name = state.path("a variable or a lookup");
  const Span span = name.span;
  if (state.previous().kind == kName) return state.add(span, ast::Variable{name});
  const ast::Lookup lookup{name, query(state)};
  return state.add(state.span_from(span.begin), lookup);
}

ast::ExpressionPtr path(ParseState& state) {
  const uint32_t begin = state.token().span.begin;
  ParseState::Tower tower(state);
  const ParseState::Level level(state);
  const auto add = [&](auto node) {
    tower.grow();
    return state.add(state.span_from(begin), node);
  };
  for (ast::ExpressionPtr value = start(state);;) {
    if (state.take_if(kDot)) {
      const ast::Name name = state.expect_name("the name of an attribute");
      value = at_query(state) ? add(ast::RelationLookup{value, state.keep_one(name), query(state)})
                              : add(ast::Attribute{value, name});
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

ast::ExpressionPtr parse_path(const SourceFile& source, uint32_t max_nesting, Arena& arena,
                              Diagnostics& diagnostics) try {
  if (!check_utf8(source, Fault::kSyntax, diagnostics)) return nullptr;
  ParseState state(source, max_nesting, arena, diagnostics);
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
