#pragma once

#include <string>
#include <string_view>

namespace floe {

// `text`, or if it is long the part around where it first differs from `other`.
std::string differing_part(std::string_view text, std::string_view other);

// Whether the texts have the same words and the same other characters, in whatever order.
bool have_same_words(std::string_view left, std::string_view right);

}  // namespace floe
