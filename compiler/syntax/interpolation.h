#pragma once

#include <optional>
#include <string_view>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/parse_state.h"
#include "compiler/syntax/string_literal.h"

namespace floe {

// `{{ a.b }}` in a string. Both are views into that string.
struct Placeholder {
  std::string_view whole;
  std::string_view path;
};
std::optional<Placeholder> find_placeholder(std::string_view text);

// A String, or an Interpolation if there are placeholders.
ast::ExpressionPtr parse_plain_string(const StringLiteral& literal, ParseState& state);

// An Interpolation or a Malformed.
ast::ExpressionPtr parse_format_string(const StringLiteral& literal, ParseState& state);

}  // namespace floe
