#include "compiler/check/text_rules.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <unistr.h>

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/check/words.h"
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

// `{{a}}` is interpolated, and `${a}` and `%{a}` are another program's.
bool is_foreign(std::string_view text, size_t open) {
  return std::string_view("{$%\\").find(text[open - 1]) != kNone;
}

// The size of the field `{a.b}`, `{a!r}` or `{a:03}` that starts the text, or zero.
size_t field_size(std::string_view text) {
  const size_t path_end = std::find_if_not(text.begin() + 1, text.end(), is_in_path) - text.begin();
  const size_t close = text.find_first_of("{} \"'\n", path_end);
  const bool is_field = path_end > 1 && close != kNone && text[close] == '}' &&
                        (close == path_end || text[path_end] == ':' || text[path_end] == '!');
  return is_field ? close + 1 : 0;
}

// The attributes on a path such as `self.host.name`. Empty if it is not that of a value.
std::optional<std::vector<const Attribute*>> follow(Types& types, const Scope& scope,
                                                    std::string_view path) {
  std::vector<const Attribute*> attributes;
  std::optional<ValueType> type = types.type_of_name(scope, path.substr(0, path.find('.')));
  if (!type) return std::nullopt;
  for (size_t dot = path.find('.'); dot != kNone; dot = path.find('.')) {
    path.remove_prefix(dot + 1);
    const std::string_view name = path.substr(0, path.find('.'));
    if (attributes.emplace_back(types.member(*type, name).attribute) == nullptr)
      return std::nullopt;
    type = types.type_of_member(*type, name);
  }
  return attributes;
}

// Whether the string goes straight to an attribute or to `std`, and the fields cannot depend on it.
// In a variable or for another plugin, it may be a pattern that is filled in later.
bool is_final_text(const TypedNode& string, std::string_view text,
                   std::span<const Attribute* const> read) {
  bool is_taken = false;
  for (const TypedNode* user = string.parent; user != nullptr && user->op != Op::kBlock;
       user = user->parent) {
    if (user->op == Op::kCall &&
        (user->signature == nullptr || !user->signature->place.file.empty())) {
      return false;
    }
    if (user->op == Op::kAssignAttribute) return std::ranges::count(read, user->attribute) == 0;
    if (user->op == Op::kAssignVariable) {
      return is_taken && user->variable != nullptr &&
             !has_word(text, user->variable->declaration->name);
    }
    is_taken = is_taken || user->op == Op::kConstruct || user->op == Op::kCall;
  }
  return is_taken;
}

bool may_be_empty(const Attribute* attribute) {
  return attribute->is_relation() && attribute->lower == 0;
}

// Empty if an `f` would change more than the fields. A bare `{name}` may be meant for a later
// `format`, so only a path to an attribute makes the fix certain, and only if no field can fail.
std::optional<Fix> add_f(const Token& string, const TypedNode& node, Types& types) {
  const std::string_view text = string.text;
  if (string.kind != kString) return std::nullopt;
  std::vector<const Attribute*> read;
  bool has_format = false;
  for (size_t at = text.find_first_of("{}"); at != kNone; at = text.find_first_of("{}", at)) {
    const std::string_view field =
        text.substr(at, text[at] == '{' ? field_size(text.substr(at)) : 0);
    if (field.empty() || is_foreign(text, at)) return std::nullopt;
    const size_t path_end = field.find_first_of(":!}");
    const auto attributes = follow(types, *node.scope, field.substr(1, path_end - 1));
    if (!attributes) return std::nullopt;
    read.insert(read.end(), attributes->begin(), attributes->end());
    has_format = has_format || field[path_end] != '}';
    at += field.size();
  }
  const bool is_certain = !read.empty() && !has_format &&
                          std::ranges::none_of(read, may_be_empty) &&
                          is_final_text(node, text, read);
  const SourceFile& file = *node.scope->space->unit.file->source;
  const uint32_t begin = string.span.begin;
  const bool follows_word = begin != file.base && is_in_word(file.text[begin - file.base - 1]);
  return Fix{"add `f`", {{{begin, begin}, follows_word ? " f" : "f"}}, is_certain};
}

void check_fields(Inspection& in, const Token& string, const TypedNode& node) {
  const std::string_view text = string.text;
  for (size_t open = text.find('{'); open != kNone; open = text.find('{', open + 1)) {
    if (is_foreign(text, open)) continue;
    const std::string_view field = text.substr(open, field_size(text.substr(open)));
    if (field.empty()) continue;
    const std::string_view name = field.substr(1, field.find_first_of(".:!}") - 1);
    if (!is_variable(name, *node.scope, in.program.schema)) continue;
    const auto begin = static_cast<uint32_t>(string.span.begin + open);
    Finding& finding =
        in.findings.warn(Lint::kMissingF, {begin, static_cast<uint32_t>(begin + field.size())},
                         fmt::format("`{}` stays as it is, as this string has no `f`", field));
    finding.diagnostic.with_help(
        string.kind == kString ? R"(write f"..." to put the value in, or r"..." to keep the braces)"
                               : "in triple quotes, double the braces to put the value in");
    finding.fix = add_f(string, node, in.types);
    return;
  }
}

bool mentions(const CallNode& call, std::initializer_list<std::string_view> words) {
  const std::string_view name = without_qualifier(call.function->text);
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return name.find(word) != kNone; });
}

// Whether its braces are for something else to fill in, or it is a comment.
bool is_pattern(const TypedNode& string) {
  if (string.op == Op::kConstant && string.parent != nullptr && string.parent->op == Op::kBlock) {
    return true;
  }
  for (const TypedNode* user = string.parent; user != nullptr && user->op < Op::kBlock;
       user = user->parent) {
    if (user->op == Op::kInterpolate) return true;
    if (user->op != Op::kCall) continue;
    const auto& call = user->as<CallNode>();
    return renders_template(call) || mentions(call, {"format", "render", "replace"});
  }
  return false;
}

// Or a docstring.
bool may_be_comment(const Token& string, const SourceFile& file) {
  if (string.kind == kLongString) return true;
  const std::string_view line = file.position(string.span.begin).line_text;
  return line.find_first_not_of(" \t") == static_cast<size_t>(string.text.data() - line.data());
}

// The escape of the character that starts at `index`.
Fix::Edit escape_of(const Token& string, size_t index) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(string.text.data()) + index;
  ucs4_t character = 0;
  const int size = u8_mbtouc(&character, bytes, string.text.size() - index);
  const auto begin = static_cast<uint32_t>(string.span.begin + index);
  return {{begin, begin + size},
          character > 0xFFFF ? fmt::format("\\U{:08x}", character)
                             : fmt::format("\\u{:04x}", character)};
}

void warn_of_garbling(const Token& string, size_t first, Findings& findings) {
  const std::string_view text = string.text;
  Fix fix{"escape the characters that are not ASCII", {}, /*is_certain=*/true};
  for (size_t index = first; index < text.size(); ++index) {
    if (!is_wide(text[index])) continue;
    // A backslash before it would take that of the escape.
    fix.is_certain = fix.is_certain && text[index - 1] != '\\';
    const Span span = fix.edits.emplace_back(escape_of(string, index)).span;
    index += span.end - span.begin - 1;
  }
  const auto& [span, escape] = fix.edits.front();
  const std::string_view character = text.substr(first, span.end - span.begin);
  std::string garbled;
  for (const uint8_t byte : character) {
    garbled += {static_cast<char>(0xC0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
  }
  Finding& finding =
      findings.warn(Lint::kNonAsciiText, span,
                    fmt::format("inmanta-core reads `{}` as `{}`", character, garbled));
  finding.diagnostic.with_help(fmt::format(
      R"(if it compiles this model too, write `{}`, or use a raw string: r"...")", escape));
  if (fix.is_certain) finding.fix = std::move(fix);
}

}  // namespace

bool renders_template(const CallNode& call) { return mentions(call, {"template", "jinja"}); }

void check_has_f(Inspection& in, const TypedNode& node) {
  if (node.op == Op::kConstant ? node.type.literal.weight() == 0
                               : node.as<InterpolateNode>().is_f_string) {
    return;
  }
  const Span span = in.span(node);
  const SourceFile& file = *node.scope->space->unit.file->source;
  if (node.scope->is_in_constraint || file.text_of(span).find('{') == kNone || is_pattern(node))
    return;
  Lexer lexer(file);
  lexer.skip_to(span.begin);
  for (Token token = lexer.next(); token.span.begin < span.end;) {
    const Token string = std::exchange(token, lexer.next());
    // The key of a dict can have no fields.
    const bool is_key = token.kind == kColon && token.span.begin < span.end;
    if ((string.kind == kString || string.kind == kLongString) && !is_key) {
      check_fields(in, string, node);
    }
  }
}

void check_text_is_ascii(const SourceFile& file, Findings& findings) {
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
