#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace floe {

struct PythonEnvironment {
  std::filesystem::path interpreter;
  // Its site-packages, then the folders that editable installs add.
  std::vector<std::filesystem::path> python_path;
};

// The environment that `executable` is installed in, else that of VIRTUAL_ENV, else that of
// CONDA_PREFIX. Starts no interpreter.
std::optional<PythonEnvironment> find_python_environment(const std::filesystem::path& executable);

}  // namespace floe
