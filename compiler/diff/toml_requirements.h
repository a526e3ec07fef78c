#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace floe {

// What the TOML files of Python's installers ask for. A text that is no TOML asks for nothing,
// since no installer takes it.
struct TomlRequirements {
  struct Package {
    std::string name;
    std::string versions;  // Or the address and the revision.
  };

  std::vector<std::string> lines;  // In pip's syntax.
  std::vector<Package> packages;
};

// Reads a `pyproject.toml` or a `Pipfile`.
TomlRequirements read_toml_manifest(std::string_view text);
// Reads a lock file. It leaves out local folders, since each side has its own version of those.
TomlRequirements read_toml_lock(std::string_view text);

}  // namespace floe
