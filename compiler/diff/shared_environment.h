#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>

#include "compiler/scratch_copy/scratch_copy.h"

// Both sides of a diff compile in one Python environment, with the same downloaded modules. That
// would hide a change which takes effect only when something is installed.
namespace floe {

// Where a compile has found each package. See requirements.h for the names.
using Imports = std::map<std::string, std::filesystem::path>;

struct CompiledSide {
  std::string name;
  ScratchCopy* copy;
  const Imports* imports;
};

// Throws CommandError if the sides differ in a way that their compiles cannot show.
void refuse_hidden_changes(const std::array<CompiledSide, 2>& sides);

}  // namespace floe
