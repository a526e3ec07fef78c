#pragma once

#include <string_view>

// The labels of a host name, which stand between its dots.

namespace floe::stdlib {

// ASCII letters, digits and inner hyphens, at most 63, and not in the form reserved for Punycode.
bool is_plain_label(std::string_view label);

// Whether each character outside ASCII is a letter, a mark, a number or a symbol. This is less
// than IDNA asks.
bool has_valid_international_characters(std::string_view label);

}  // namespace floe::stdlib
