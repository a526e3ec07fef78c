#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

// The parts of a Python pattern that stand for one character, for translate_regex().

namespace floe {

// Thrown by everything here. It does not leave translate_regex().
struct RegexSyntaxError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What is left of a pattern. Copy it to look ahead.
class RegexInput {
 public:
  explicit RegexInput(std::string_view pattern) : rest_(pattern) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  char32_t take();
  // Takes `text` if it comes next.
  bool accept(std::string_view text);
  std::string take_while(bool (*wanted)(unsigned char), size_t most = SIZE_MAX);
  // Also takes `end`, but does not return it.
  std::string take_until(char end);

 private:
  std::string_view rest_;
};

bool is_octal_digit(unsigned char letter);

// PCRE2's spelling of exactly this character, inside or outside a set.
std::string regex_literal(char32_t character);

// After a backslash: the members of a set for `d`, `s`, `w` or their capitals, if one comes next.
std::optional<std::string> take_category(RegexInput& input, bool is_ascii);

// After a backslash: the character that is meant.
char32_t take_escaped_character(RegexInput& input);

// After a `[`: the whole set, with its brackets.
std::string translate_set(RegexInput& input, bool is_ascii);

}  // namespace floe
