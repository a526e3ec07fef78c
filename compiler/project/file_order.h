#pragma once

#include "compiler/project/project.h"

namespace floe {

// Puts the files and modules of a project in the order in which inmanta-core starts them,
// which shows in the order of members. The main file stays first. Modules follow as a stack of
// imports meets them, each with all its files.
// Gives the new place of each unit.
std::vector<uint32_t> sort_files(Project& project);

}  // namespace floe
