#include "compiler/syntax/string_literal.h"

#include <uniname.h>
#include <unistr.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>

namespace floe {
namespace {

constexpr std::string_view kEscapeLetters = "\\'\"abfnrtv";
constexpr std::string_view kEscapeValues = "\\'\"\a\b\f\n\r\t\v";
constexpr const char* kBackslashHelp = R"(write `\\` for a backslash, or use a raw string: r"...")";

bool is_high_surrogate(ucs4_t c) { return c >= 0xD800 && c < 0xDC00; }
bool is_low_surrogate(ucs4_t c) { return c >= 0xDC00 && c < 0xE000; }

size_t opening_size(TokenKind kind) {
  if (kind == TokenKind::kLongString) return 3;
  return kind == TokenKind::kString ? 1 : 2;
}

}  // namespace

class StringLiteral::Decoder {
 public:
  Decoder(std::string_view body, StringLiteral& literal, Diagnostics& diagnostics)
      : body_(body), literal_(literal), diagnostics_(diagnostics) {}

  void run() {
    while (true) {
      start_ = std::min(body_.find('\\', position_), body_.size());
      literal_.text_ += body_.substr(position_, start_ - position_);
      if (start_ == body_.size()) return;
      position_ = start_ + 1;
      escape();
      literal_.anchors_.push_back({static_cast<uint32_t>(literal_.text_.size()), span().end});
    }
  }

 private:
  void escape() {
    if (position_ == body_.size()) return error("a backslash cannot end a string");
    const char letter = body_[position_];
    if (letter >= '0' && letter <= '7') return octal();
    ++position_;
    if (letter == '\n') return;
    if (letter == 'x') return hexadecimal(2);
    if (letter == 'u') return hexadecimal(4);
    if (letter == 'U') return hexadecimal(8);
    if (letter == 'N') return named();
    const size_t known = kEscapeLetters.find(letter);
    if (known != std::string_view::npos) return append(kEscapeValues[known]);
    --position_;
    append('\\');
    warn_once();
  }

  void octal() {
    const std::string_view digits = body_.substr(position_, 3);
    ucs4_t value = 0;
    position_ += std::from_chars(digits.begin(), digits.end(), value, 8).ptr - digits.begin();
    append(value);
  }

  std::optional<ucs4_t> take_hex_digits(size_t count) {
    const std::string_view digits = body_.substr(position_, count);
    ucs4_t value = 0;
    const size_t read =
        std::from_chars(digits.begin(), digits.end(), value, 16).ptr - digits.begin();
    position_ += read;
    return read == count ? std::optional(value) : std::nullopt;
  }

  void hexadecimal(size_t count) {
    const std::optional<ucs4_t> value = take_hex_digits(count);
    if (!value) {
      return error("`" + std::string(body_.substr(start_, 2)) + "` needs " + std::to_string(count) +
                   " hexadecimal digits");
    }
    if (is_high_surrogate(*value) && body_.substr(position_).starts_with("\\u")) {
      position_ += 2;
      const ucs4_t low = take_hex_digits(4).value_or(0);
      if (is_low_surrogate(low)) {
        return append(0x10000 + ((*value - 0xD800) << 10) + (low - 0xDC00));
      }
    }
    append(*value);
  }

  void named() {
    const bool opens = body_.substr(position_).starts_with('{');
    const size_t close = opens ? body_.find('}', position_) : std::string_view::npos;
    if (close == std::string_view::npos) return error("`\\N` needs a character's name in braces");
    const std::string name(body_.substr(position_ + 1, close - position_ - 1));
    position_ = close + 1;
    const ucs4_t character = unicode_name_character(name.c_str());
    if (character == UNINAME_INVALID) return error("no character is named `" + name + "`");
    append(character);
  }

  void append(ucs4_t character) {
    std::array<uint8_t, 4> bytes{};
    const int size = u8_uctomb(bytes.data(), character, bytes.size());
    if (size < 0) return error("this escape stands for no Unicode character");
    literal_.text_.append(bytes.begin(), bytes.begin() + size);
  }

  // The span of the escape that is being read.
  [[nodiscard]] Span span() const {
    return {static_cast<uint32_t>(literal_.first_offset_ + start_),
            static_cast<uint32_t>(literal_.first_offset_ + position_)};
  }

  // Gives up on the rest of the string.
  void error(std::string message) {
    diagnostics_.error(Fault::kSyntax, span(), std::move(message)).with_help(kBackslashHelp);
    position_ = body_.size();
  }

  void warn_once() {
    if (std::exchange(has_warned_, true)) return;
    diagnostics_.warning(Fault::kUnknownEscape, span(), "invalid escape sequence")
        .with_label("this backslash stays in the string")
        .with_help(kBackslashHelp);
  }

  std::string_view body_;
  StringLiteral& literal_;
  Diagnostics& diagnostics_;
  size_t start_ = 0;
  size_t position_ = 0;
  bool has_warned_ = false;
};

StringLiteral::StringLiteral(const Token& token, Diagnostics& diagnostics)
    : span_(token.span), first_offset_(token.span.begin + opening_size(token.kind)) {
  std::string_view body = token.text.substr(opening_size(token.kind));
  body.remove_suffix(token.kind == TokenKind::kLongString ? 3 : 1);
  if (token.kind == TokenKind::kRawString) {
    text_ = body;
  } else {
    Decoder(body, *this, diagnostics).run();
  }
}

uint32_t StringLiteral::offset_of(size_t index) const {
  const auto after = std::ranges::partition_point(
      anchors_, [index](Anchor anchor) { return anchor.index <= index; });
  const Anchor anchor = after == anchors_.begin() ? Anchor{0, first_offset_} : *std::prev(after);
  return anchor.offset + (index - anchor.index);
}

Span StringLiteral::span_of(std::string_view part) const {
  const size_t index = part.data() - text_.data();
  return {offset_of(index), offset_of(index + part.size())};
}

}  // namespace floe
