#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/project/project.h"

namespace floe {

// One load of `floe check`.
struct CheckTarget {
  ProjectRequest request;
  std::filesystem::path root;
};

// The loads that the paths need. The files of a module are one, and so are modules in one folder.
std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths,
                                            const ProjectRequest& base);
// Gives a target for each of the target's modules.
std::vector<CheckTarget> split_modules(const CheckTarget& target);

}  // namespace floe
