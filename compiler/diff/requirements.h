#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace floe {

struct Requirement {
  std::string text;      // As it is written, such as `inmanta-module-fs == 1.2`.
  std::string versions;  // All after the name, without spaces.
  std::string file;      // Its name.

  // Whether it can keep pip from taking the newest release.
  [[nodiscard]] bool is_pin() const;
};

// By package: a module is `inmanta_plugins/NAME`, and a library has its name in lower case.
using Requirements = std::multimap<std::string, Requirement>;

// What the project or module in this folder asks for in requirements.txt, project.yml, module.yml
// and setup.cfg. Files that cannot be read are left to the compile.
Requirements read_requirements(const std::filesystem::path& folder);

std::string package_of_module(const std::string& name);

}  // namespace floe
