#pragma once

#include <string>
#include <string_view>

namespace floe {

// The value of `key = value` in a file such as setup.cfg or pyvenv.cfg, or "" if there is none.
// `section` is a heading with its brackets, or "" for what comes before the first.
std::string find_setting(const std::string& text, std::string_view section, std::string_view key);

// Whether Python's configuration files take `value` for true.
bool means_true(const std::string& value);

}  // namespace floe
