#pragma once

#include <vector>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/parse_state.h"

namespace floe {

bool starts_statement(TokenKind kind);

// Adds one statement to `block`.
void parse_statement(ParseState& state, std::vector<ast::Statement>& block);

// Statements, and the `end` that closes the keyword `opening`.
ast::Block parse_body(ParseState& state, const Token& opening);

// A name may have a hyphen where it is used, but not where it is defined.
void reject_hyphen(ParseState& state, const ast::Name& name, Fault fault = Fault::kHyphen);

}  // namespace floe
