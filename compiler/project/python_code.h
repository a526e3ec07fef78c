#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "compiler/system/files.h"

namespace floe {

// Whether Python source has more than comments and strings. In doubt, it has.
bool has_python_code(std::string_view source);

// The files of code in a module's package of plugins, sorted. A link to a folder counts as one.
std::vector<std::filesystem::path> python_files(const std::filesystem::path& package,
                                                const Files& files = {});

// Whether any of them has.
bool package_has_python_code(const std::filesystem::path& package, const Files& files);

}  // namespace floe
