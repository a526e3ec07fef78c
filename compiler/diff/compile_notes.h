#pragma once

#include <filesystem>

#include "compiler/diff/sides.h"
#include "compiler/driver/compilation.h"

// What a diff must know of a compile, besides its model.
namespace floe {

Imports find_imports(const Compilation& compilation);

// For a compile in a Python process: it leaves its imports and secrets in the folder of its scratch
// copy, beside the libraries that floe_inmanta/scratch.py lists there.
void write_compile_notes(const Compilation& compilation, const std::filesystem::path& folder);
// It reads what record.py has written of uploads too.
void read_compile_notes(const std::filesystem::path& folder, SideResult& result);

}  // namespace floe
