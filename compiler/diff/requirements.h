#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "compiler/scratch_copy/mirror.h"

namespace floe {

struct Requirement {
  std::string text;      // Such as `inmanta-module-fs == 1.2`. An address has no credentials here.
  std::string versions;  // All after the name, without spaces.
  std::string file;      // Its name.
  bool may_be_tool;      // Its file also lists what no compile needs, such as a linter.

  // Whether it can keep pip from taking the newest release.
  [[nodiscard]] bool is_pin() const;
};

// By package: a module is `inmanta_plugins/NAME`, and a library has its name in lower case.
using Requirements = std::multimap<std::string, Requirement>;

// What the project or module in this folder of a mirror asks for, in the files of Inmanta, pip and
// Python's other installers. Files that cannot be read are left to the compile.
Requirements read_requirements(const std::filesystem::path& folder, Mirror& mirror);

std::string package_of_module(const std::string& name);
// `name` is as an index or an installer spells it.
std::string package_of_distribution(const std::string& name);

}  // namespace floe
