#pragma once

#include <string>
#include <vector>

#include "compiler/project/python_environment.h"

namespace floe {

// The Python environment that this executable uses.
PythonEnvironment own_python_environment();
bool has_wheel(const PythonEnvironment& environment);

// Its interpreter. Otherwise it throws, as below.
std::filesystem::path require_wheel(const std::string& need);

// The words that run a module.
std::vector<std::string> python_command(const std::filesystem::path& interpreter,
                                        const std::string& module);

// Replaces this process with `python -m floe_inmanta ARGUMENTS...`. If it cannot, it throws a
// CommandError that starts with `need`, such as "`floe export` needs Python".
[[noreturn]] void hand_over_to_python(const std::vector<std::string>& arguments,
                                      const std::string& need);

}  // namespace floe
