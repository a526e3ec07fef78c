#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace floe {

// Spells a float that has no sign, as Python does for the presentation type 'e', 'f' or 'g', or for
// none ('\0'). The alternate form keeps the point, and for 'g' the zeros behind it.
std::string float_digits(double magnitude, char type, std::optional<size_t> precision,
                         bool is_alternate);

}  // namespace floe
