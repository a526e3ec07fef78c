#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"

namespace floe {

// Where a project's files are.
struct ProjectRequest {
  // A project folder, or a single `.cf` file, which needs no project.yml.
  std::filesystem::path path = ".";
  // In a project folder, relative to it.
  std::filesystem::path main_file = "main.cf";
  // The folders of a Python environment that may hold `inmanta_plugins/`, in order.
  std::vector<std::filesystem::path> python_path;
  // Model text by namespace, with "__config__" for the main file. If there is any, no file is read.
  std::map<std::string, std::string> sources;
};

struct Module {
  enum class Layout : uint8_t { kBuiltIn, kV1, kV2 };
  std::string name;
  Layout layout = Layout::kBuiltIn;
  std::filesystem::path root;  // Holds `model/`, `files/` and `templates/`.
  std::string version;         // Only of an installed `std`.
  bool has_python = false;     // It has Python code that may define plugins.
};

// One model file, which is one namespace.
struct Unit {
  std::string name;  // Such as "__config__" or "std::testing".
  ast::File syntax;
};

// "FIRST_ENTITY.FIRST_RELATION before THEN_ENTITY.THEN_RELATION" in project.yml.
struct PolicyRule {
  Span span;
  std::string first_entity;
  std::string first_relation;
  std::string then_entity;
  std::string then_relation;
};

struct Project {
  std::filesystem::path root;
  std::deque<Unit> units;  // The main file, all that it imports, and `std`: see file_order.h.
  std::vector<Module> modules;
  std::vector<PolicyRule> policy;
};

// Reads and parses the main file and all that it imports. Empty after an error.
std::optional<Project> load_project(const ProjectRequest& request, uint32_t max_nesting,
                                    SourceMap& sources, Diagnostics& diagnostics);

}  // namespace floe
