#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/parse_state.h"

namespace floe {

bool starts_expression(TokenKind kind);

// Takes as many tokens as can continue the expression: line ends mean nothing.
ast::ExpressionPtr parse_expression(ParseState& state);

// Fails, and gives an Error if the parse goes on.
ast::ExpressionPtr missing_expression(ParseState& state, const char* expected, Span opening = {});

// The next token must be `{`.
ast::ExpressionPtr parse_dict(ParseState& state);

}  // namespace floe
