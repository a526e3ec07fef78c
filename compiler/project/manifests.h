#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"

// What a compile needs from the files that describe projects and modules. Other keys are ignored.
namespace floe {

struct ProjectManifest {
  std::vector<std::string> module_path;
  std::vector<PolicyRule> policy;
};

struct ModuleManifest {
  std::string name;  // Only from module.yml.
  Span name_span;
  bool is_deprecated = false;
};

// Each is empty after an error.
std::optional<ProjectManifest> parse_project_yml(const SourceFile& file, Diagnostics& diagnostics);
std::optional<ModuleManifest> parse_module_yml(const SourceFile& file, Diagnostics& diagnostics);

ModuleManifest parse_setup_cfg(const SourceFile& file);

}  // namespace floe
