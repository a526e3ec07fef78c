#include "compiler/check/text_rules.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <unistr.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "compiler/syntax/lexer.h"

namespace floe {
namespace {

using enum TokenKind;

constexpr size_t kNone = std::string_view::npos;

bool is_in_path(char c) { return absl::ascii_isalnum(c) || c == '_' || c == '.'; }
bool is_wide(char c) { return static_cast<uint8_t>(c) >= 0x80; }

bool is_variable(std::string_view name, const Scope& scope, const Schema& schema) {
  return find_in_blocks(scope, name).variable != nullptr ||
         find_at_top_level(scope, name).variable != nullptr ||
         (scope.entity != nullptr &&
          (name == "self" || schema.find(*scope.entity, name) != nullptr));
}

// The size of the field `{a.b}`, `{a!r}` or `{a:03}` that starts the text, or zero.
size_t field_size(std::string_view text) {
  const size_t path_end = std::find_if_not(text.begin() + 1, text.end(), is_in_path) - text.begin();
  const size_t close = text.find_first_of("{} \"'\n", path_end);
  const bool is_field = path_end > 1 && close != kNone && text[close] == '}' &&
                        (close == path_end || text[path_end] == ':' || text[path_end] == '!');
  return is_field ? close + 1 : 0;
}

void check_fields(const Token& string, const Scope& scope, const Schema& schema,
                  Findings& findings) {
  const std::string_view text = string.text;
  for (size_t open = text.find('{'); open != kNone; open = text.find('{', open + 1)) {
    // `{{a}}` is interpolated, and `${a}` and `%{a}` are another program's.
    if (std::string_view("{$%\\").find(text[open - 1]) != kNone) continue;
    const std::string_view field = text.substr(open, field_size(text.substr(open)));
    if (field.empty()) continue;
    if (!is_variable(field.substr(1, field.find_first_of(".:!}") - 1), scope, schema)) continue;
    const auto begin = static_cast<uint32_t>(string.span.begin + open);
    findings
        .warn(Lint::kMissingF, {begin, static_cast<uint32_t>(begin + field.size())},
              fmt::format("`{}` stays as it is, as this string has no `f`", field))
        .with_help(string.kind == kString
                       ? R"(write f"..." to put the value in, or r"..." to keep the braces)"
                       : "in triple quotes, double the braces to put the value in");
    return;
  }
}

// Or a docstring.
bool may_be_comment(const Token& string, const SourceFile& file) {
  if (string.kind == kLongString) return true;
  const std::string_view line = file.position(string.span.begin).line_text;
  return line.find_first_not_of(" \t") == static_cast<size_t>(string.text.data() - line.data());
}

void warn_of_garbling(const Token& string, size_t index, Findings& findings) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(string.text.data()) + index;
  ucs4_t character = 0;
  const int size = u8_mbtouc(&character, bytes, string.text.size() - index);
  std::string garbled;
  for (const uint8_t byte : std::span(bytes, size)) {
    garbled += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
  }
  const std::string escape = character > 0xFFFF ? fmt::format("\\U{:08x}", character)
                                                : fmt::format("\\u{:04x}", character);
  const auto begin = static_cast<uint32_t>(string.span.begin + index);
  findings
      .warn(
          Lint::kNonAsciiText, {begin, begin + size},
          fmt::format("inmanta-core reads `{}` as `{}`", string.text.substr(index, size), garbled))
      .with_help(fmt::format(
          R"(if it compiles this model too, write `{}`, or use a raw string: r"...")", escape));
}

}  // namespace

void find_missing_f(Span span, const Scope& scope, const Schema& schema, Findings& findings) {
  const SourceFile& file = *scope.space->unit.file->source;
  if (file.text_of(span).find('{') == kNone) return;
  Lexer lexer(file);
  lexer.skip_to(span.begin);
  for (Token token = lexer.next(); token.span.begin < span.end; token = lexer.next()) {
    if (token.kind == kString || token.kind == kLongString)
      check_fields(token, scope, schema, findings);
  }
}

void find_garbled_text(const SourceFile& file, Findings& findings) {
  if (std::ranges::none_of(file.text, is_wide)) return;
  Lexer lexer(file);
  int depth = 0;
  TokenKind previous = kEndOfFile;
  for (Token token = lexer.next(); token.kind != kEndOfFile; token = lexer.next()) {
    const TokenKind kind = token.kind;
    depth += kind == kOpenParenthesis || kind == kOpenBracket || kind == kOpenBrace ? 1 : 0;
    depth -= kind == kCloseParenthesis || kind == kCloseBracket || kind == kCloseBrace ? 1 : 0;
    const bool is_operand = depth > 0 || (previous >= kQuestion && previous <= kGreaterOrEqual);
    const bool has_escapes = kind == kString || kind == kFormatString || kind == kLongString;
    if (has_escapes && (is_operand || !may_be_comment(token, file))) {
      const auto* wide = std::ranges::find_if(token.text, is_wide);
      if (wide != token.text.end()) warn_of_garbling(token, wide - token.text.begin(), findings);
    }
    previous = kind;
  }
}

}  // namespace floe
