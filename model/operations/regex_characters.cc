#include "model/operations/regex_characters.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <uniname.h>

#include <algorithm>
#include <array>

#include "model/operations/unicode.h"

namespace floe {
namespace {

struct Category {
  const char* letter;
  const char* unicode;
  const char* ascii;
};

// PCRE2's own `\s` lacks U+001C to U+001F and has U+180E.
constexpr std::array<Category, 6> kCategories = {{
    {"d", R"(\d)", "0-9"},
    {"D", R"(\D)", R"(\x00-/:-\x{10ffff})"},
    {"w", R"(\w)", "0-9A-Z_a-z"},
    {"W", R"(\W)", R"(\x00-/:-@\x5b-\x5e`\x7b-\x{17e}\x{180}-\x{2129}\x{212b}-\x{10ffff})"},
    {"s", R"(\t-\r\x1c-\x20\x85\p{Z})", R"(\t-\r\x20)"},
    {"S",
     R"(\x00-\x08\x0e-\x1b!-\x84\x86-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027})"
     R"(\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{10ffff})",
     R"(\x00-\x08\x0e-\x1f!-\x{10ffff})"},
}};

char32_t take_hexadecimal(RegexInput& input, size_t size) {
  const std::string digits = input.take_while(absl::ascii_isxdigit, size);
  if (digits.size() < size || std::stoul(digits, nullptr, 16) > kLastCodePoint) {
    throw RegexSyntaxError(absl::StrCat("an escape needs a character in ", size, " hex digits"));
  }
  return std::stoul(digits, nullptr, 16);
}

char32_t take_named_character(RegexInput& input) {
  const std::string name = input.accept("{") ? input.take_until('}') : "";
  const ucs4_t character = unicode_name_character(name.c_str());
  if (character == UNINAME_INVALID) {
    throw RegexSyntaxError("no character is named `" + name + "`");
  }
  return character;
}

struct SetMember {
  std::string text;
  std::optional<char32_t> character;  // Empty for a category.
};

SetMember take_set_member(RegexInput& input, bool is_ascii) {
  if (input.at_end()) {
    throw RegexSyntaxError("a `[` is never closed");
  }
  char32_t character = input.take();
  if (character == '\\') {
    if (std::optional<std::string> members = take_category(input, is_ascii)) {
      return {*members, std::nullopt};
    }
    character = input.accept("b") ? '\b' : take_escaped_character(input);
  }
  return {regex_literal(character), character};
}

}  // namespace

char32_t RegexInput::take() {
  if (at_end()) {
    throw RegexSyntaxError("the pattern ends too soon");
  }
  return take_code_point(rest_);
}

bool RegexInput::accept(std::string_view text) {
  const bool is_next = rest_.starts_with(text);
  rest_.remove_prefix(is_next ? text.size() : 0);
  return is_next;
}

std::string RegexInput::take_while(bool (*wanted)(unsigned char), size_t most) {
  const std::string_view window = rest_.substr(0, most);
  std::string taken(window.begin(), std::ranges::find_if_not(window, wanted));
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string RegexInput::take_until(char end) {
  const size_t size = rest_.find(end);
  if (size == std::string_view::npos) {
    throw RegexSyntaxError(std::string("a `") + end + "` is missing");
  }
  std::string taken(rest_.substr(0, size));
  rest_.remove_prefix(size + 1);
  return taken;
}

bool is_octal_digit(unsigned char letter) { return letter >= '0' && letter <= '7'; }

std::string regex_literal(char32_t character) {
  if (character < 0x80 && absl::ascii_isalnum(character)) {
    return {static_cast<char>(character)};
  }
  return absl::StrCat("\\x{", absl::Hex(static_cast<uint32_t>(character)), "}");
}

std::optional<std::string> take_category(RegexInput& input, bool is_ascii) {
  for (const Category& category : kCategories) {
    if (input.accept(category.letter)) {
      return is_ascii ? category.ascii : category.unicode;
    }
  }
  return std::nullopt;
}

char32_t take_escaped_character(RegexInput& input) {
  if (const std::string digits = input.take_while(is_octal_digit, 3); !digits.empty()) {
    const auto character = static_cast<char32_t>(std::stoul(digits, nullptr, 8));
    if (character > 0xff) {
      throw RegexSyntaxError("the octal escape `\\" + digits + "` is above `\\377`");
    }
    return character;
  }
  const char32_t letter = input.take();
  if (const size_t at = std::u32string_view(U"afnrtv").find(letter); at != std::string::npos) {
    return U"\a\f\n\r\t\v"[at];
  }
  switch (letter) {
    case 'x':
      return take_hexadecimal(input, 2);
    case 'u':
      return take_hexadecimal(input, 4);
    case 'U':
      return take_hexadecimal(input, 8);
    case 'N':
      return take_named_character(input);
    default:
      if (letter < 0x80 && absl::ascii_isalnum(letter)) {
        throw RegexSyntaxError(std::string("`\\") + static_cast<char>(letter) + "` is no escape");
      }
      return letter;
  }
}

// Sets do not nest, so `[[:alpha:]]` is a set of six characters and then a bracket.
std::string translate_set(RegexInput& input, bool is_ascii) {
  std::string set = input.accept("^") ? "[^" : "[";
  do {
    const SetMember first = take_set_member(input, is_ascii);
    set += first.text;
    if (!RegexInput(input).accept("-]") && input.accept("-")) {
      const SetMember last = take_set_member(input, is_ascii);
      if (!first.character || !last.character || *last.character < *first.character) {
        throw RegexSyntaxError("a range must run from one character up to another");
      }
      set += "-" + last.text;
    }
  } while (!input.accept("]"));
  return set + "]";
}

}  // namespace floe
