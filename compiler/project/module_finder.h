#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/project/project.h"

namespace floe {

// Where modules may be, each list in the order of the search.
struct ModuleSearchPath {
  std::map<std::string, ModuleFolder> given;  // By name. They win over all.
  std::vector<std::filesystem::path> python;  // For v2 modules, which win.
  std::vector<std::filesystem::path> v1;
  bool is_known = true;  // If an error hides a part of it, a missing module is not reported.
};

class ModuleFinder {
 public:
  ModuleFinder(ModuleSearchPath path, FileReader& reader, Diagnostics& diagnostics);

  // Empty after an error. `import` is where errors and warnings are shown. If `std` is not
  // installed, gives the built-in one.
  std::optional<Module> find(const std::string& name, Span import);

 private:
  std::optional<Module> open_v1(const std::string& name, const std::filesystem::path& root,
                                Span import);
  std::optional<Module> open_v2(const std::string& name, const std::filesystem::path& package,
                                Span import);
  Module describe(const std::string& name, Module::Layout layout, const std::filesystem::path& root,
                  const std::filesystem::path& package, const ModuleManifest& manifest,
                  Span import);
  void report_missing(const std::string& name, Span import);

  ModuleSearchPath path_;
  FileReader& reader_;
  Diagnostics& diagnostics_;
  // For the errors of missing modules, from the first on.
  std::vector<std::string> present_;
  std::string places_;
};

}  // namespace floe
