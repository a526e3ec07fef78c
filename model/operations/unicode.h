#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace floe {

// Text is UTF-8, and Python counts it in code points. A stray byte reads as U+FFFD.

inline constexpr char32_t kLastCodePoint = 0x10ffff;

// Removes and returns the first code point. The text must not be empty.
char32_t take_code_point(std::string_view& text);
// False for a surrogate, or past kLastCodePoint.
bool append_code_point(std::string& out, char32_t code_point);

size_t count_code_points(std::string_view text);
// At most `count` code points from the start.
std::string_view first_code_points(std::string_view text, size_t count);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

// Python's str.isspace(), isprintable(), strip(), upper(), lower() and capitalize().
bool is_space(char32_t code_point);
bool is_printable(char32_t code_point);
std::string_view strip(std::string_view text, bool (*is_blank)(char32_t) = is_space);
std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
std::string capitalize(std::string_view text);

}  // namespace floe
