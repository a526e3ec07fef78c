#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/diagnostics/render.h"
#include "compiler/source/source_map.h"

namespace floe {

// Draws the first `most` errors and the first `most` warnings, and says how many it left out.
std::string render_all(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                       Colour colour, size_t most);

}  // namespace floe
