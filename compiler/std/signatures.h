#pragma once

#include "compiler/types/signature.h"

namespace floe {

// The signatures of all plugins of the `std` that floe knows, native or not. They have no docstring
// or place.
const Signatures& std_signatures();

}  // namespace floe
