#pragma once

#include <span>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "model/secrets.h"

namespace floe {

// Adds the literals with a secret name in each file that the diagnostics show a part of. Such a
// literal may never have become a value, and an excerpt may begin in the middle of it.
void add_secret_literals(std::span<const Diagnostic> diagnostics, const SourceMap& sources,
                         Secrets& secrets);

// Masks all its words. render() masks its excerpts.
void mask_secrets(Diagnostic& diagnostic, const Secrets& secrets);

}  // namespace floe
