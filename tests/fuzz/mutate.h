#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace floe::fuzz {

// Changes one token or line of a model. The result mostly parses, which changed bytes seldom do.
std::string mutate(std::string_view model, uint32_t seed);

}  // namespace floe::fuzz
