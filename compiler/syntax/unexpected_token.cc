#include "compiler/syntax/unexpected_token.h"

#include <unistr.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace floe {
namespace {

using enum TokenKind;

std::string quoted(std::string_view text) { return "`" + std::string(text) + "`"; }

std::string describe(const Token& token) {
  switch (token.kind) {
    case kEndOfFile:
      return "the end of the file";
    case kString:
    case kRawString:
    case kFormatString:
    case kLongString:
      return "a string";
    case kRegex:
      return "a regular expression";
    case kInteger:
    case kFloat:
      return token.text.size() > 20 ? "a number" : quoted(token.text);
    default:
      return (token.is_keyword() ? "the keyword " : "") + quoted(token.text);
  }
}

Diagnostic illegal_character(const Token& token) {
  ucs4_t character = 0;
  u8_mbtouc(&character, reinterpret_cast<const uint8_t*>(token.text.data()), token.text.size());
  const bool is_plain = character < 0x80 && absl::ascii_isgraph(character);
  const std::string code =
      absl::AsciiStrToUpper(absl::StrCat(absl::Hex(character, absl::kZeroPad4)));
  Diagnostic error =
      Diagnostic::error(Fault::kSyntax, token.span,
                        "unexpected character " + (is_plain ? quoted(token.text) : "U+" + code));
  if (character == ';') error.with_help("statements need no separator");
  if (character == '!') error.with_help("write `not` to negate a condition");
  if (character == '&') error.with_help("write `and` to join conditions");
  if (character == '|') error.with_help("write `or` to join conditions");
  if (character == '\\') error.with_help("a statement can go on to the next line without it");
  if (character >= 0x80) error.with_help("outside strings and comments, only ASCII is allowed");
  return error;
}

Diagnostic unterminated_string(const UnexpectedToken& place) {
  // Three quotes that nothing closes are read as an empty string and the start of another.
  if (place.previous.text == R"("")" && place.previous.span.end == place.found.span.begin) {
    return Diagnostic::error(Fault::kSyntax,
                             {place.previous.span.begin, place.found.span.begin + 1},
                             R"(this string has no closing `"""`)");
  }
  return Diagnostic::error(Fault::kSyntax, place.found.span, "this string has no closing quote")
      .with_help(R"(only a string in `"""` can span lines)");
}

// Empty if the mistake is not a known one.
std::string help_for(const UnexpectedToken& place, std::string_view expected) {
  const auto& [source, previous, found, next] = place;
  const auto reserved = [](const Token& word) {
    return quoted(word.text) + " is reserved: choose another name";
  };
  if (found.is_keyword() && (expected.find("name") != std::string_view::npos ||
                             next.kind == kAssign || next.kind == kDot)) {
    return reserved(found);
  }
  if (previous.is_keyword() && found.kind == kAssign) return reserved(previous);
  if (previous.kind == kElse && found.kind == kIf) return "write `elif`";
  if (previous.kind == kIs && found.kind == kNot) return "write `not x is defined`";
  if (previous.text == "True" || previous.text == "False") {
    return "write " + quoted(previous.text == "True" ? "true" : "false");
  }
  if (previous.text == "None") return "write `null`";
  if (previous.kind == kNot && expected == "`in`") {
    return "line ends mean nothing, so this `not` continues the expression before it";
  }
  if (previous.kind == kMatching && found.kind == kSlash) {
    return "a regular expression follows a space, is not empty, and ends with `/` on its line";
  }
  const bool is_number = found.kind == kInteger || found.kind == kFloat;
  if (is_number && found.text.starts_with('-')) return "to subtract, put a space after the `-`";
  switch (found.kind) {
    case kEntityName:
      return expected.starts_with("the name of") ? "only an entity's name starts with a capital"
                                                 : "";
    case kDot:
      return previous.is_closing() ? "assign the value to a variable, and read from that" : "";
    case kIs:
      return "`is defined` follows a plain name, an attribute or a key of a dict";
    case kMinus:
      return expected == "an expression" ? "to negate a value, write `0 - x`" : "";
    case kRelation:
      return found.text == "<-" ? "to compare with a negative number, put a space after `<`" : "";
    case kSlash:
      return next.kind == kSlash || next.kind == kStar || previous.kind == kSlash
                 ? "a comment starts with `#`, and there is no `//` operator"
                 : "";
    case kAssign:
      if (expected == "`:`") return "write `==` to compare";
      return previous.is_closing() ? "only a variable or an attribute can be assigned" : "";
    case kEntity:
    case kImplement:
    case kImplementation:
    case kImport:
    case kIndex:
    case kTypedef:
      return quoted(found.text) + " starts a definition, which belongs at the top level of a file";
    default:
      return "";
  }
}

// inmanta-core names the line on which a token ends, and people who use both look for that line.
void note_where_it_ends(Diagnostic& error, const SourceFile& source, const Token& token) {
  if (token.kind == kEndOfFile) {
    const auto line = std::ranges::count(source.text, '\n') + 2;
    error.with_note(
        absl::StrCat("inmanta-core calls the end of this file ", source.path, ":", line));
  } else if (token.kind == kLongString && source.has_line_end(token.span)) {
    error.with_note("the string ends here", {token.span.end - 3, token.span.end});
  }
}

}  // namespace

Diagnostic explain_unexpected(const UnexpectedToken& place, std::string_view expected,
                              Span opening) {
  const auto& [source, previous, found, next] = place;
  if (found.kind == kIllegal) return illegal_character(found);
  if (found.kind == kUnterminated) return unterminated_string(place);

  const Span span =
      found.kind == kEndOfFile ? Span{previous.span.end, previous.span.end} : found.span;
  Diagnostic error = Diagnostic::error(
      Fault::kSyntax, span, "expected " + std::string(expected) + ", found " + describe(found));
  error.with_help(help_for(place, expected));
  // What is missing usually belongs at the end of the line before.
  if (previous.span.is_located() && previous.span != opening &&
      (previous.is_keyword() || !opening.is_located()) &&
      source.has_line_end({previous.span.end, span.begin})) {
    error.with_note("it comes after this", previous.span);
  }
  if (opening.is_located() && source.has_line_end({opening.begin, span.begin})) {
    error.with_note("this " + quoted(source.text_of(opening)) + " is still open", opening);
  }
  note_where_it_ends(error, source, found);
  return error;
}

Diagnostic explain_lower_case_entity(const UnexpectedToken& place, Span name) {
  const auto& [source, previous, found, next] = place;
  Diagnostic error =
      Diagnostic::error(Fault::kSyntax, name,
                        "expected the name of an entity, found " + quoted(source.text_of(name)));
  error.with_label("the name of an entity starts with a capital");
  if (found.kind != kEndOfFile && source.has_line_end({name.begin, found.span.begin})) {
    error.with_note("if it is a namespace, `::` and an entity are missing before this", found.span);
  }
  note_where_it_ends(error, source, found);
  return error;
}

}  // namespace floe
