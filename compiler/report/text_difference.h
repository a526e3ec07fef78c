#pragma once

#include <array>
#include <string>
#include <string_view>

#include "model/compare/comparison.h"

namespace floe {

// `text`, or if it is long the part around where it first differs from `other`.
std::string differing_part(std::string_view text, std::string_view other);

// By side, in full: the values or members that differ. `instances` are those that have the field.
std::array<std::string, 2> spell_sides(const FieldChange& change,
                                       const std::array<Instance*, 2>& instances);

}  // namespace floe
