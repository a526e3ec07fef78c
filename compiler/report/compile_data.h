#pragma once

#include <filesystem>
#include <span>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "model/dump/sink.h"

namespace floe {

// Writes the errors among `diagnostics` in the JSON of `inmanta compile --export-compile-data`.
// As there, the paths in the project start with `folder`, which is "." in a command.
void write_compile_data(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                        const std::filesystem::path& folder, const Sink& sink);

}  // namespace floe
