#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/scratch_copy/mirror.h"

namespace floe {

// How a revision differs from the working tree. The paths are absolute.
struct RevisionChanges {
  std::vector<std::string> paths;  // Files, and folders that only one of the two has.
  // The submodules whose commit no repository here holds, and that the mirror therefore lacks.
  std::vector<std::string> missing_submodules;
};

// Makes a mirror of the work tree show the git tree with this id, and what git ignores. Only the
// files that differ are checked out. Nothing is written to the repository: `scratch` is a folder
// for that. Throws CommandError if git fails.
RevisionChanges show_revision(Mirror& mirror, const std::filesystem::path& work_tree,
                              const std::string& tree, const std::filesystem::path& scratch);

}  // namespace floe
