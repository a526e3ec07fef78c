#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/source/span.h"

namespace floe {

enum class TokenKind : uint8_t {
  kEndOfFile,
  kIllegal,       // A character that starts no token.
  kUnterminated,  // A string with no closing quote, up to the end of its line.

  kName,        // Starts with a lower-case letter or `_`.
  kEntityName,  // Starts with a capital.

  // Literals, from here to kRegex.
  kInteger,
  kFloat,
  kString,
  kRawString,
  kFormatString,
  kLongString,  // In triple quotes.
  kRegex,       // With the `matching` before it, which tells it from two divisions.

  kOpenParenthesis,
  kCloseParenthesis,
  kOpenBracket,
  kCloseBracket,
  kOpenBrace,
  kCloseBrace,
  kComma,
  kDot,
  kColon,
  kScope,  // `::`.
  kQuestion,
  kAssign,
  kPlusAssign,
  kRelation,  // `--`, `->` or `<-`.
  kPlus,
  kMinus,
  kStar,
  kDoubleStar,
  kSlash,
  kPercent,
  kEqual,
  kNotEqual,
  kLess,
  kLessOrEqual,
  kGreater,
  kGreaterOrEqual,

  // Keywords, from here to the end.
  kAnd,
  kAs,
  kDefined,
  kDict,
  kElif,
  kElse,
  kEnd,
  kEntity,
  kExtends,
  kFalse,
  kFor,
  kIf,
  kImplement,
  kImplementation,
  kImport,
  kIn,
  kIndex,
  kIs,
  kMatching,
  kNot,
  kNull,
  kOr,
  kParents,
  kTrue,
  kTypedef,
  kUndef,
  kUsing,
  kWhen,
};

struct Token {
  TokenKind kind = TokenKind::kEndOfFile;
  Span span;
  std::string_view text;

  [[nodiscard]] bool is_keyword() const { return kind >= TokenKind::kAnd; }
  [[nodiscard]] bool starts_definition() const {
    using enum TokenKind;
    return kind == kEntity || kind == kImplement || kind == kImplementation || kind == kImport ||
           kind == kIndex || kind == kTypedef;
  }
  [[nodiscard]] bool is_opening() const {
    return kind == TokenKind::kOpenParenthesis || kind == TokenKind::kOpenBracket ||
           kind == TokenKind::kOpenBrace;
  }
  [[nodiscard]] bool is_closing() const {
    return kind == TokenKind::kCloseParenthesis || kind == TokenKind::kCloseBracket ||
           kind == TokenKind::kCloseBrace;
  }
};

}  // namespace floe
