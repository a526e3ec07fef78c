// Usage: print_signatures PREFIX_OF_PYTHON [MODULE PACKAGE]...
// Prints a line for each plugin of these modules and of the native `std`, as `check` reads it.

#include <fmt/core.h>

#include <filesystem>
#include <string>

#include "compiler/module_code/module_code.h"
#include "compiler/project/python_code.h"

int main(int count, char** words) {
  floe::Project project;
  for (int i = 2; i + 1 < count; i += 2) {
    project.modules.push_back({words[i], floe::Module::Layout::kV1, {}, words[i + 1], true});
  }
  floe::CodeReader reader({std::filesystem::path(words[1]) / "bin/python", {}});
  floe::SourceMap sources;
  floe::ModuleCode code(reader, project, sources);
  for (const floe::Module& module : project.modules) code.python_of(module);
  for (const auto& [space, file] : code.python_read_so_far()) code.read_plugins(space);
  for (const auto& [name, signature] : code.signatures()) {
    fmt::print("{}{}{}\n", name, spell(signature), signature.takes_context ? " with context" : "");
  }
}
