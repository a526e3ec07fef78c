#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "compiler/system/files.h"

namespace floe {

// A module as its author has it, outside any project.
struct ModuleFolder {
  std::string name;
  std::filesystem::path root;     // Canonical.
  std::filesystem::path package;  // Empty for a v1 module.
};

// The module in that folder, or the one whose model has that file. For an empty path, the one that
// holds the current folder, unless a project is nearer.
std::optional<ModuleFolder> find_module_folder(const std::filesystem::path& path);

// The files under a module's `model/` that can be imported, by namespace.
std::map<std::string, std::filesystem::path> model_files(const std::string& module,
                                                         const std::filesystem::path& root,
                                                         const Files& files = {});

}  // namespace floe
