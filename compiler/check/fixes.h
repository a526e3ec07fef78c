#pragma once

#include <span>

#include "compiler/check/finding.h"
#include "compiler/plan/scope.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"

namespace floe {

// Gives a finding of the front end, in that file, its fix if it has one.
void add_fix(Finding& finding, const Namespace& space, const Project& project);

// Searches for the names that were meant, and offers each as a fix. Only the first few hundred
// findings get a search. Call it while the program is as it was checked.
void settle(std::span<Finding> findings, const SourceMap& sources);

}  // namespace floe
