#pragma once

#include <cstdint>

#include "compiler/types/hierarchy.h"
#include "compiler/types/value_type.h"
#include "model/schema.h"

namespace floe {

enum class Fit : uint8_t {
  kNever,
  kByChance,  // Only if the value is null, an empty list, or a bool that is declared as an int.
  kMaybe,     // Or always.
};

// Whether a place that takes the `wanted` type accepts such a value. It ignores constraints.
Fit fit(const ValueType& wanted, const ValueType& value, Hierarchy& hierarchy);

// What may be written to the attribute, which for a relation is more than a read can give.
ValueType accepted_by(const Attribute& attribute);

}  // namespace floe
