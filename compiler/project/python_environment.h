#pragma once

#include <filesystem>
#include <vector>

namespace floe {

struct PythonEnvironment {
  std::filesystem::path interpreter;  // Empty if there is none.
  // Its search path, without the standard library.
  std::vector<std::filesystem::path> python_path;
};

// The folders that may hold inmanta-core or modules: those of `sys_path`, and then those to which
// editable installations map their packages.
std::vector<std::filesystem::path> search_path_for(
    const std::vector<std::filesystem::path>& sys_path);

// The environment that `executable` is installed in, unless that of VIRTUAL_ENV extends it. Else
// that of VIRTUAL_ENV or CONDA_PREFIX, or else the Python on PATH that packages beside `executable`
// or in the user's own folder are for. Starts no interpreter.
PythonEnvironment find_python_environment(const std::filesystem::path& executable);

}  // namespace floe
