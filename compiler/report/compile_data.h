#pragma once

#include <span>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "model/dump/sink.h"

namespace floe {

// Writes the errors among `diagnostics` in the JSON of `inmanta compile --export-compile-data`.
// As there, a path that starts with "./" is in the project.
void write_compile_data(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                        const Sink& sink);

}  // namespace floe
