#pragma once

#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"

namespace floe {

enum class Colour : bool { kOff, kOn };

// Draws a diagnostic with its source excerpts. The text ends in a newline.
std::string render(const Diagnostic& diagnostic, const SourceMap& sources, Colour colour);

}  // namespace floe
