#include "compiler/syntax/constants.h"

#include <algorithm>
#include <string>
#include <string_view>

#include "absl/strings/numbers.h"
#include "compiler/syntax/interpolation.h"
#include "compiler/syntax/string_literal.h"

namespace floe {
namespace {

using enum TokenKind;

std::string_view without_leading_zeros(std::string_view written, ParseState& state) {
  const size_t first = std::min(written.find_first_not_of("-0"), written.size() - 1);
  const std::string_view digits = written.substr(first);
  if (!written.starts_with('-') || digits == "0") return digits;
  if (first == 1) return written;
  return state.keep_text("-" + std::string(digits));
}

double to_double(std::string_view text) {
  double value = 0;
  static_cast<void>(absl::SimpleAtod({text.data(), text.size()}, &value));  // Overflow gives inf.
  return value;
}

// Its span starts at the slash, which may be on a later line than the `matching`.
ast::ExpressionPtr parse_regex(const Token& token, ParseState& state) {
  const auto slash = static_cast<uint32_t>(token.text.find('/'));
  return state.add({token.span.begin + slash, token.span.end},
                   ast::Regex{token.text.substr(slash + 1, token.text.size() - slash - 2)});
}

}  // namespace

bool is_constant(TokenKind kind) {
  return (kind >= kInteger && kind <= kRegex) || kind == kNull || kind == kTrue || kind == kFalse;
}

ast::ExpressionPtr parse_constant(ParseState& state) {
  const Token& token = state.take();
  switch (token.kind) {
    case kInteger:
      return state.add(token.span, ast::Integer{without_leading_zeros(token.text, state)});
    case kFloat:
      return state.add(token.span, ast::Float{to_double(token.text)});
    case kString:
    case kLongString:
      return parse_plain_string(StringLiteral(token, state.diagnostics()), state);
    case kFormatString:
      return parse_format_string(StringLiteral(token, state.diagnostics()), state);
    case kRawString:
      return state.add(
          token.span,
          ast::String{state.keep_text(StringLiteral(token, state.diagnostics()).text())});
    case kRegex:
      return parse_regex(token, state);
    case kNull:
      return state.add(token.span, ast::Null{});
    default:
      return state.add(token.span, ast::Boolean{token.kind == kTrue});
  }
}

ast::Name parse_dict_key(ParseState& state) {
  if (!state.at(kString) && !state.at(kRawString)) {
    state.fail_expecting("a plain string as a key, or `}`");
    return {{}, state.gap()};
  }
  const Token& token = state.take();
  const StringLiteral key(token, state.diagnostics());
  if (const auto placeholder = find_placeholder(key.text()); placeholder && token.kind == kString) {
    state.error(key.span_of(placeholder->whole), "the key of a dict cannot be interpolated")
        .with_help(R"(to keep the braces as text, use a raw string: r"...")");
  }
  return {state.keep_text(key.text()), token.span};
}

Span take_docstring(ParseState& state) {
  if (!state.at(kLongString)) return {};
  const Token& token = state.take();
  // Its escapes must be valid, as in any other string.
  if (token.text.find('\\') != std::string_view::npos) {
    static_cast<void>(StringLiteral(token, state.diagnostics()));
  }
  return token.span;
}

std::string docstring_text(std::string_view written) {
  Diagnostics told_already;
  return StringLiteral({kLongString, {}, written}, told_already).take_text();
}

}  // namespace floe
