#pragma once

#include <string_view>
#include <vector>

namespace floe {

// The literals in a source text that are a part of what it assigns to a secret name, or that it
// compares with one. Strings come without their quotes. The text need not parse.
std::vector<std::string_view> find_secret_literals(std::string_view text);

}  // namespace floe
