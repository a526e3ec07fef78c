#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/project/cancellation.h"
#include "compiler/project/dialect.h"
#include "compiler/project/module_folder.h"
#include "compiler/project/parsed_files.h"
#include "compiler/source/source_map.h"
#include "compiler/syntax/ast.h"
#include "compiler/system/files.h"

namespace floe {

struct Module;

// Where a project's files are.
struct ProjectRequest {
  // A project folder, or a single `.cf` file, which needs no project.yml. If it is empty, the
  // project is the nearest one that holds the current folder.
  std::filesystem::path path;
  // Whether plugins keep their data in the current folder, as under inmanta-core, and not in the
  // project's. They do if there is no path.
  bool works_here = false;
  // In a project folder, relative to it.
  std::filesystem::path main_file = "main.cf";
  // In place of a project: one whose main file imports every file of this module.
  std::optional<ModuleFolder> module;
  std::vector<ModuleFolder> more_modules;  // It imports these too. They lie beside that one.
  // The folders of a Python environment that may hold `inmanta_plugins/`, in order.
  std::vector<std::filesystem::path> python_path;
  // Model text by namespace, with "__config__" for the main file. If there is any, no file is read.
  std::map<std::string, std::string> sources;
  // Whether every file imports `std` unasked. If none does, `std` has only `Entity`.
  bool imports_std = true;
  // In place of that of the installed inmanta-core.
  std::optional<Inheritance> inheritance;
  // For a caller that would hand the project over anyway: it reads no further, if all is well so
  // far.
  bool stops_at_python = false;
  // For a caller that runs nothing: loading and planning go on after errors, and give a result.
  bool tolerates_errors = false;
  // A promise that since the last load only the texts of buffers have changed, which saves a look
  // at each file. It counts only where errors are tolerated.
  bool disk_is_unchanged = false;
  Files files;
  Cancellation cancellation;
  // May be empty. It is told of each module as soon as that is found.
  std::function<void(const Module&)> on_module;

  // `module`, if there is one, and then `more_modules`.
  [[nodiscard]] std::vector<ModuleFolder> modules() const;
};

struct Module {
  enum class Layout : uint8_t { kBuiltIn, kV1, kV2 };
  std::string name;
  Layout layout = Layout::kBuiltIn;
  std::filesystem::path root;     // Holds `model/`, `files/` and `templates/`.
  std::filesystem::path package;  // The folder of its plugins.
  bool has_python = false;        // It has Python code for which no native plugins stand in.

  // Where the Python code of one of its namespaces would be, without `.py` or `/__init__.py`.
  [[nodiscard]] std::string python_stem(std::string_view space) const;
  bool operator==(const Module&) const = default;
};

inline std::string_view module_name(std::string_view space) {
  return space.substr(0, space.find(':'));
}

// One model file, which is one namespace.
struct Unit {
  std::string name;  // Such as "__config__" or "std::testing".
  std::shared_ptr<const ParsedFile> file;

  [[nodiscard]] const ast::File& syntax() const { return file->syntax; }
  bool operator==(const Unit&) const = default;
};

// The units that one refers to, by number, so that their long names are looked up only once.
struct UnitLinks {
  static constexpr uint32_t kMissing = UINT32_MAX;

  std::optional<uint32_t> parent;  // `a` for `a::b`.
  std::vector<uint32_t> imports;   // Beside those of its syntax. kMissing after an error.
};

// "FIRST_ENTITY.FIRST_RELATION before THEN_ENTITY.THEN_RELATION" in project.yml.
struct PolicyRule {
  Span span;
  std::string first_entity;
  std::string first_relation;
  std::string then_entity;
  std::string then_relation;

  [[nodiscard]] bool says_the_same(const PolicyRule& other) const {
    return first_entity == other.first_entity && first_relation == other.first_relation &&
           then_entity == other.then_entity && then_relation == other.then_relation;
  }
};

struct Project {
  Files files;  // As it was read. Its Python and its templates are to be read here too.
  std::filesystem::path root;
  std::filesystem::path working_folder;
  std::filesystem::path main_file;  // Relative to the root.
  Dialect dialect;
  bool tolerates_errors = false;  // As its request.
  std::vector<Unit> units;       // The main file, all that it imports, and `std`: see file_order.h.
  std::vector<UnitLinks> links;  // By unit.
  std::vector<Module> modules;
  std::vector<PolicyRule> policy;
  std::vector<std::filesystem::path> module_path;      // The folders that may hold modules.
  std::set<std::string, std::less<>> checked_modules;  // If the request was for modules.
  SourceMap sources;  // The files of its units, if it is kept for another compile.

  // Null for the main file's namespace.
  [[nodiscard]] const Module* module_of(std::string_view space) const;
};

inline constexpr const char* kProjectFile = "project.yml";

// Sets the project's folders and its main file. False after an error.
bool find_entrance(const ProjectRequest& request, Project& project, Diagnostics& diagnostics);

// The canonical folder of its project.yml.
absl::StatusOr<std::filesystem::path> find_project_root(const ProjectRequest& request);

}  // namespace floe
