#pragma once

#include <string>
#include <string_view>

// Outside a raw string, inmanta-core takes each byte of a literal's UTF-8 for a character.
namespace floe {

// Whether two spellings differ, and only in that `theirs` has such bytes for some of the characters
// in `ours`.
bool is_misreading(std::string_view theirs, std::string_view ours);

// A text that both spellings have in common if one is a misreading of the other.
std::string ascii_outline(std::string_view spelling);

}  // namespace floe
