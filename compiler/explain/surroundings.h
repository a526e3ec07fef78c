#pragma once

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"

namespace floe {

// An excerpt from the middle of a long statement does not show what it is part of. This gives such
// an error a note on each constructor, call and statement around it that starts on an earlier line.
Diagnostics with_surroundings(const Diagnostics& diagnostics, const Project& project,
                              const SourceMap& sources);

}  // namespace floe
