#include "compiler/syntax/interpolation.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "compiler/syntax/lexer.h"
#include "model/operations/format_fields.h"

namespace floe {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool is_path_character(char c) {
  return absl::ascii_isalnum(c) || c == '_' || c == '-' || c == '.';
}

std::string_view strip(std::string_view text) {
  text.remove_prefix(skip_white_space(text, 0));
  size_t end = 0;
  for (size_t i = 0; i < text.size(); i = skip_white_space(text, end)) end = i + 1;
  return text.substr(0, end);
}

// `a.b.c` inside `literal`. Any text will do for a name: one that is not defined is reported later.
ast::ExpressionPtr parse_path(std::string_view path, const StringLiteral& literal,
                              ParseState& state) {
  ParseState::Tower tower(state);
  ast::ExpressionPtr value = nullptr;
  while (true) {
    const size_t dot = path.find('.');
    const std::string_view text = strip(path.substr(0, dot));
    const Span span = literal.span_of(text);
    const ast::Name name{state.keep_text(text), span};
    if (value == nullptr) {
      value = state.add(span, ast::Variable{name});
    } else {
      tower.grow();
      value = state.add({value->span.begin, span.end}, ast::Attribute{value, name});
    }
    if (dot == kNone) return value;
    path.remove_prefix(dot + 1);
  }
}

struct FormatPieces {
  std::vector<FormatPiece> pieces;
  const char* error = nullptr;  // What is wrong after the last piece.
};

FormatPieces split_format(std::string_view format) {
  FormatPieces result;
  while (!format.empty() && result.error == nullptr) {
    const FormatPiece piece = take_format_piece(format);
    result.error = piece.error;
    if (piece.error == nullptr) result.pieces.push_back(piece);
  }
  return result;
}

// inmanta-core first collects the names in an f-string, and stops at the first piece that has none,
// such as a doubled brace. A later field then fails when it runs, unless it repeats a name.
class FormatStringParser {
 public:
  FormatStringParser(const StringLiteral& literal, ParseState& state)
      : literal_(literal), state_(state) {}

  ast::ExpressionPtr parse() {
    const FormatPieces format = split_format(literal_.text());
    if (const char* error = format.error != nullptr ? format.error : collect_names(format, 0)) {
      state_.error(literal_.span(), std::string("invalid f-string: ") + error);
    }
    const ast::Interpolation interpolation = interpolate(format, 0);
    if (fault_.empty()) return state_.add(literal_.span(), interpolation);
    return state_.add(literal_.span(),
                      ast::Malformed{state_.keep_text("invalid f-string: " + fault_)});
  }

 private:
  // Python allows fields in a format specification, but none in the specifications of those.
  static constexpr int kLevels = 2;

  // Returns the error that it runs into, if any.
  const char* collect_names(const FormatPieces& format, int level) {
    for (const auto& [text, field, no_error] : format.pieces) {
      if (!field || field->name.empty()) return nullptr;
      names_.insert(field->name);
      if (level + 1 == kLevels) continue;
      if (const char* error = collect_names(split_format(field->spec), level + 1)) return error;
    }
    return format.error;
  }

  ast::Interpolation interpolate(const FormatPieces& format, int level) {
    std::vector<ast::Interpolation::Part> parts;
    std::string pending;  // The text since the last field. A doubled brace splits it into pieces.
    for (const auto& [text, field, no_error] : format.pieces) {
      pending += text;
      if (!field) continue;
      if (fault_.empty()) fault_ = fault_in(*field, level);
      if (!fault_.empty()) return {};
      ast::Interpolation::Part& part = parts.emplace_back();
      part.text = state_.keep_text(std::exchange(pending, {}));
      part.value = parse_path(field->name, literal_, state_);
      if (!field->conversion.empty()) part.conversion = field->conversion[0];
      if (!field->spec.empty()) part.spec = parse_spec(field->spec, level + 1);
    }
    if (!pending.empty()) parts.push_back({.text = state_.keep_text(pending)});
    if (format.error != nullptr && fault_.empty()) fault_ = format.error;
    return {.parts = state_.keep(parts), .is_f_string = true};
  }

  ast::ExpressionPtr parse_spec(std::string_view text, int level) {
    const ast::Interpolation spec = interpolate(split_format(text), level);
    if (spec.parts.size() == 1 && spec.parts[0].value == nullptr) {
      return state_.add(literal_.span_of(text), ast::String{spec.parts[0].text});
    }
    return state_.add(literal_.span_of(text), spec);
  }

  // Empty if the field can be evaluated.
  [[nodiscard]] std::string fault_in(const FormatPiece::Field& field, int level) const {
    if (level == kLevels) return "format specifications are nested too deeply";
    if (field.name.empty()) return "`{}` needs the name of a variable in it";
    if (!names_.contains(field.name)) {
      return "`{" + std::string(field.name) +
             "}` cannot follow a doubled brace; join two strings with `+` instead";
    }
    const std::string_view conversion = field.conversion;
    if (conversion.empty() || conversion == "r" || conversion == "s" || conversion == "a")
      return "";
    return "the conversion `!" + std::string(conversion) + "` is not one of `!r`, `!s` and `!a`";
  }

  const StringLiteral& literal_;
  ParseState& state_;
  absl::flat_hash_set<std::string_view> names_;
  std::string fault_;  // The first reason why it cannot be evaluated.
};

}  // namespace

std::optional<Placeholder> find_placeholder(std::string_view text) {
  for (size_t open = text.find("{{"); open != kNone; open = text.find("{{", open + 1)) {
    const size_t begin = skip_white_space(text, open + 2);
    const size_t end =
        std::find_if_not(text.begin() + begin, text.end(), is_path_character) - text.begin();
    const size_t close = skip_white_space(text, end);
    if (end > begin && text.substr(close).starts_with("}}")) {
      return Placeholder{text.substr(open, close + 2 - open), text.substr(begin, end - begin)};
    }
  }
  return std::nullopt;
}

ast::ExpressionPtr parse_plain_string(const StringLiteral& literal, ParseState& state) {
  const Span span = literal.span();
  std::vector<ast::Interpolation::Part> parts;
  std::string_view rest = literal.text();
  while (const std::optional<Placeholder> placeholder = find_placeholder(rest)) {
    const size_t before = placeholder->whole.data() - rest.data();
    parts.push_back({.text = state.keep_text(rest.substr(0, before)),
                     .value = parse_path(placeholder->path, literal, state)});
    rest.remove_prefix(before + placeholder->whole.size());
  }
  if (parts.empty()) return state.add(span, ast::String{state.keep_text(rest)});
  if (!rest.empty()) parts.push_back({.text = state.keep_text(rest)});
  return state.add(span, ast::Interpolation{state.keep(parts)});
}

ast::ExpressionPtr parse_format_string(const StringLiteral& literal, ParseState& state) {
  return FormatStringParser(literal, state).parse();
}

}  // namespace floe
