#pragma once

#include <span>
#include <string>
#include <string_view>

namespace floe {

// "did you mean `NAME`?" for the candidate nearest to `typed`, or "" if none is near. The result
// does not depend on the order of the candidates.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates);

}  // namespace floe
