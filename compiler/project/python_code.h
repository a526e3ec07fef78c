#pragma once

#include <filesystem>
#include <string_view>

namespace floe {

// Whether Python source has more than comments and strings. In doubt, it has.
bool has_python_code(std::string_view source);

// The same for any file in a module's package of plugins.
bool package_has_python_code(const std::filesystem::path& package);

}  // namespace floe
