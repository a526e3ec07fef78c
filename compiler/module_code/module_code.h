#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/module_code/code_reader.h"
#include "compiler/module_code/resource_class.h"
#include "compiler/project/project.h"
#include "compiler/source/source_map.h"
#include "compiler/types/signature.h"

namespace floe {

// The namespace of the plugins in one of the module's Python files.
std::string python_namespace(const Module& module, const std::filesystem::path& file);

// The Python and the templates of one loaded project. It reads a file when it is first asked of it,
// and never again, so make a new one for each check. All that it gives lasts as long as it does.
class ModuleCode {
 public:
  // The arguments must outlive it.
  ModuleCode(CodeReader& reader, const Project& project, SourceMap& sources);

  // The signatures of `std`, and of each namespace that read_plugins() was given.
  [[nodiscard]] const Signatures& signatures() const { return signatures_; }
  // Adds the signatures of a namespace. It gives the bare names of the plugins that its Python is
  // seen to define. Native plugins are not among them.
  const std::vector<std::string>& read_plugins(std::string_view space);
  // Whether a plugin may exist although read_plugins() does not name it. It reads the whole module.
  bool may_make_plugin(std::string_view space, std::string_view name);

  // The Python of a namespace, or null. An installed `std` has some too, with its docstrings.
  const PythonFile* python_of(std::string_view space);
  std::vector<const PythonFile*> python_of(const Module& module);
  // By namespace, with null for one that has no Python.
  [[nodiscard]] const auto& python_read_so_far() const { return python_; }
  // By its dotted name, such as "inmanta_plugins.net.resources.Port". The class is null if unknown.
  std::pair<const PythonFile*, const PythonClass*> find_class(std::string_view name);
  // The classes for the entities of a namespace, in the Python of its module, which it reads whole.
  const std::vector<ResourceClass>& resource_classes(std::string_view space);

  // Where `std::template` (for "templates") or `std::source` (for "files") would look, if the
  // namespace `caller` gave it this path. Nothing if the path is in no imported module, and an
  // empty path if it is in the built-in `std`, which has no folder.
  [[nodiscard]] std::optional<std::filesystem::path> locate(std::string_view folder,
                                                            std::string_view path,
                                                            std::string_view caller) const;
  // Null if there is no such file.
  const TemplateFile* template_at(const std::filesystem::path& path);

  // For a diagnostic. It adds the file to the sources.
  Span span_of(const CodeFile& file, const CodeName& name);

 private:
  // The aliases that one annotation has led to.
  struct Aliases {
    std::vector<std::string_view> open;
    int count = 0;
  };
  struct ShownFile {
    std::shared_ptr<const SourceFile> source;
    std::vector<uint32_t> line_starts;
  };

  [[nodiscard]] const Module* module_of(std::string_view space) const;
  bool may_make_unknowns(const Module& module);
  std::pair<const PythonFile*, std::string> split_import(std::string_view name);
  Annotation resolve(const Annotation& annotation, Aliases& aliases);
  PluginSignature resolve(PluginSignature signature);

  CodeReader& reader_;
  const Project& project_;
  SourceMap& sources_;
  absl::flat_hash_map<std::string_view, const Module*> modules_;
  Signatures signatures_;
  std::map<std::string, std::shared_ptr<const PythonFile>, std::less<>> python_;
  absl::node_hash_map<std::string, std::vector<std::string>> plugin_names_;  // By namespace.
  absl::node_hash_map<std::string, std::vector<ResourceClass>> resources_;   // By namespace.
  absl::flat_hash_set<const Module*> modules_with_resources_read_;
  absl::flat_hash_map<const CodeFile*, ShownFile> shown_;
  absl::flat_hash_map<const Module*, bool> makes_plugins_;
  absl::flat_hash_map<const Module*, bool> makes_unknowns_;
  absl::flat_hash_map<std::string, std::shared_ptr<const TemplateFile>> templates_;  // By path.
};

}  // namespace floe
