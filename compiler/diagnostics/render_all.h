#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/diagnostics/render.h"
#include "compiler/source/source_map.h"

namespace floe {

// Keeps one warning of each kind, which counts the others, and prefers one in `main_file`. One in
// a module is cut to a line, as its user can do little about it.
std::vector<Diagnostic> fold_warnings(std::span<const Diagnostic> diagnostics,
                                      const SourceFile* main_file, const SourceMap& sources);

// Draws the first `most` errors and the first `most` warnings, and says how many it left out.
std::string render_all(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                       Colour colour, size_t most, const Secrets& secrets);

}  // namespace floe
