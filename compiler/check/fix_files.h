#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <span>

#include "compiler/check/formats.h"

namespace floe {

// Applies each certain fix that overlaps no earlier one, and gives their number. A file keeps its
// byte order mark and its line ends. Throws CommandError if one has changed since it was checked,
// or cannot be written.
size_t fix_files(std::span<const CheckResult> results, std::set<std::filesystem::path>& changed);

}  // namespace floe
