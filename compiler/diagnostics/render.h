#pragma once

#include <string>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "model/secrets.h"

namespace floe {

enum class Colour : bool { kOff, kOn };

// Draws a diagnostic with its source excerpts, in which it masks secrets. The text ends in a
// newline.
std::string render(const Diagnostic& diagnostic, const SourceMap& sources, Colour colour,
                   const Secrets& secrets = {});

}  // namespace floe
