#include "compiler/syntax/lexer.h"

#include <unictype.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/ascii.h"

namespace floe {
namespace {

using enum TokenKind;

constexpr size_t kNone = std::string_view::npos;

// In the order of TokenKind, which is that of the alphabet.
constexpr auto kKeywords = std::to_array<std::string_view>(
    {"and",    "as",      "defined", "dict",    "elif",     "else",      "end",
     "entity", "extends", "false",   "for",     "if",       "implement", "implementation",
     "import", "in",      "index",   "is",      "matching", "not",       "null",
     "or",     "parents", "true",    "typedef", "undef",    "using",     "when"});
static_assert(std::ranges::is_sorted(kKeywords));
static_assert(static_cast<size_t>(kAnd) + kKeywords.size() - 1 == static_cast<size_t>(kWhen));

// By byte: where the keywords start that do not sort before it.
constexpr auto kFirstKeyword = [] {
  std::array<uint8_t, 256> first{};
  for (size_t byte = 0; byte < first.size(); ++byte) {
    first[byte] = std::ranges::count_if(kKeywords, [&](std::string_view keyword) {
      return static_cast<uint8_t>(keyword[0]) < byte;
    });
  }
  return first;
}();

TokenKind kind_of_word(std::string_view word) {
  if (absl::ascii_isupper(word[0])) return kEntityName;
  const auto letter = static_cast<uint8_t>(word[0]);
  for (size_t i = kFirstKeyword[letter]; i < kFirstKeyword[letter + 1]; ++i) {
    if (kKeywords[i] == word) return static_cast<TokenKind>(static_cast<size_t>(kAnd) + i);
  }
  return kName;
}

// By byte. A hyphen continues a name, so `a-1` is no subtraction.
constexpr auto kContinuesWord = [] {
  std::array<bool, 256> table{};
  for (const char c :
       std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")) {
    table[static_cast<uint8_t>(c)] = true;
  }
  return table;
}();

bool continues_word(char c) { return kContinuesWord[static_cast<uint8_t>(c)]; }
bool is_quote(char c) { return c == '"' || c == '\''; }

const uint8_t* bytes_at(std::string_view text, size_t index) {
  return reinterpret_cast<const uint8_t*>(text.data()) + index;
}

}  // namespace

size_t skip_white_space(std::string_view text, size_t index) {
  while (index < text.size()) {
    ucs4_t character = 0;
    const int size = u8_mbtouc(&character, bytes_at(text, index), text.size() - index);
    const bool is_separator = character >= 0x1C && character <= 0x1F;
    if (!is_separator && !uc_is_property_white_space(character)) break;
    index += size;
  }
  return index;
}

Token Lexer::next() {
  skip_blanks();
  if (position_ == text_.size()) return take(kEndOfFile, position_);
  const char first = text_[position_];
  if (absl::ascii_isalpha(first) || first == '_') return word();
  if (is_quote(first)) return string();
  // A minus sign belongs to the number after it, so `x -1` is two expressions.
  size_t digit = position_ + (first == '-' ? 1 : 0);
  if (at(digit) == '.') ++digit;
  return absl::ascii_isdigit(at(digit)) ? number() : punctuation();
}

Token Lexer::take(TokenKind kind, size_t end) {
  const Token token{kind,
                    {static_cast<uint32_t>(base_ + position_), static_cast<uint32_t>(base_ + end)},
                    text_.substr(position_, end - position_)};
  position_ = end;
  return token;
}

void Lexer::skip_blanks() {
  while (true) {
    const char c = at(position_);
    if (c == ' ' || c == '\n' || c == '\t') {
      ++position_;
    } else if (c == '#') {
      position_ = std::min(text_.find('\n', position_), text_.size());
    } else {
      return;
    }
  }
}

Token Lexer::word() {
  const char first = text_[position_];
  size_t end = position_ + 1;
  if ((first == 'f' || first == 'r') && is_quote(at(end))) {
    const size_t closed = end_of_quoted(end);
    if (closed != kNone) return take(first == 'f' ? kFormatString : kRawString, closed);
  }
  while (continues_word(at(end))) ++end;
  const TokenKind kind = kind_of_word(text_.substr(position_, end - position_));
  if (kind == kMatching) {
    const size_t slash = skip_white_space(text_, end);
    const size_t closed = slash > end ? end_of_regex(slash) : kNone;
    if (closed != kNone) return take(kRegex, closed);
  }
  return take(kind, end);
}

Token Lexer::number() {
  size_t end = position_ + (text_[position_] == '-' ? 1 : 0);
  while (absl::ascii_isdigit(at(end))) ++end;
  if (at(end) != '.' || !absl::ascii_isdigit(at(end + 1))) return take(kInteger, end);
  ++end;
  while (absl::ascii_isdigit(at(end))) ++end;
  return take(kFloat, end);
}

Token Lexer::string() {
  if (const size_t end = end_of_long_string(position_); end != kNone) return take(kLongString, end);
  if (const size_t end = end_of_quoted(position_); end != kNone) return take(kString, end);
  return take(kUnterminated, std::min(text_.find('\n', position_), text_.size()));
}

Token Lexer::punctuation() {
  const char second = at(position_ + 1);
  const auto one = [this](TokenKind kind) { return take(kind, position_ + 1); };
  const auto two = [this](TokenKind kind) { return take(kind, position_ + 2); };
  switch (text_[position_]) {
      // clang-format off
    case '(': return one(kOpenParenthesis);
    case ')': return one(kCloseParenthesis);
    case '[': return one(kOpenBracket);
    case ']': return one(kCloseBracket);
    case '{': return one(kOpenBrace);
    case '}': return one(kCloseBrace);
    case ',': return one(kComma);
    case '.': return one(kDot);
    case '?': return one(kQuestion);
    case '/': return one(kSlash);
    case '%': return one(kPercent);
    case ':': return second == ':' ? two(kScope) : one(kColon);
    case '=': return second == '=' ? two(kEqual) : one(kAssign);
    case '+': return second == '=' ? two(kPlusAssign) : one(kPlus);
    case '*': return second == '*' ? two(kDoubleStar) : one(kStar);
    case '!': return second == '=' ? two(kNotEqual) : one(kIllegal);
    case '>': return second == '=' ? two(kGreaterOrEqual) : one(kGreater);
    case '-': return second == '-' || second == '>' ? two(kRelation) : one(kMinus);
    // clang-format on
    case '<':
      if (second == '-') return two(kRelation);
      return second == '=' ? two(kLessOrEqual) : one(kLess);
    default:
      const int size = u8_mblen(bytes_at(text_, position_), text_.size() - position_);
      return take(kIllegal, position_ + std::max(size, 1));
  }
}

size_t Lexer::end_of_quoted(size_t start) const {
  const char quote = text_[start];
  for (size_t i = start + 1; i < text_.size() && text_[i] != '\n'; ++i) {
    if (text_[i] == quote) return i + 1;
    if (text_[i] == '\\' && at(i + 1) != '\n') ++i;
  }
  return kNone;
}

// Each end takes three to five quotes, as many as it can. So six quotes in a row are an empty
// string only if no three follow anywhere in the file. A backslash protects no quote here.
size_t Lexer::end_of_long_string(size_t start) const {
  const auto quotes_at = [this](size_t index) {
    size_t count = 0;
    while (count < 5 && at(index + count) == '"') ++count;
    return count;
  };
  for (size_t opening = quotes_at(start); opening >= 3; --opening) {
    const size_t closing = text_.find(R"(""")", start + opening);
    if (closing != kNone) return closing + quotes_at(closing);
  }
  return kNone;
}

size_t Lexer::end_of_regex(size_t start) const {
  return at(start) == '/' && at(start + 1) != '/' ? end_of_quoted(start) : kNone;
}

}  // namespace floe
