#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/parse_state.h"

// The expressions that are one token.
namespace floe {

bool is_constant(TokenKind kind);
// The next token must be one that is_constant().
ast::ExpressionPtr parse_constant(ParseState& state);
ast::Name parse_dict_key(ParseState& state);
// Takes the next token if it is a string in triple quotes. If not, the result is not located.
Span take_docstring(ParseState& state);
// The text of a docstring that has been parsed, given with its quotes.
std::string docstring_text(std::string_view written);

}  // namespace floe
