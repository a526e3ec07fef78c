#include "compiler/project/project.h"

#include <string_view>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_replace.h"
#include "compiler/diagnostics/suggest.h"
#include "compiler/project/built_in_std.h"
#include "compiler/project/file_order.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/project/module_finder.h"
#include "compiler/syntax/parser.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMainNamespace = "__config__";
constexpr const char* kProjectFile = "project.yml";

// Empty for a module's top namespace.
std::string parent_of(const std::string& name) {
  const size_t separator = name.rfind("::");
  return separator == std::string::npos ? "" : name.substr(0, separator);
}

std::string as_path(const std::string& name) { return absl::StrReplaceAll(name, {{"::", "/"}}); }

// Follows imports from a worklist. A bad file or module stops only what lies behind it.
class Loader {
 public:
  Loader(const ProjectRequest& request, const fs::path& root, uint32_t max_nesting,
         SourceMap& sources, Diagnostics& diagnostics)
      : request_(request),
        max_nesting_(max_nesting),
        sources_(sources),
        diagnostics_(diagnostics),
        reader_(root, sources, diagnostics) {
    project_.root = root;
  }

  void load_from_memory() {
    const auto main = request_.sources.find(kMainNamespace);
    if (main == request_.sources.end()) {
      diagnostics_.error(Fault::kProject, {}, "the sources have no `__config__`, the main file");
      return;
    }
    finder_.emplace(ModuleSearchPath{}, reader_, diagnostics_);
    load_all(sources_.add("main.cf", main->second));
  }

  void load_from_files(const fs::path& main_file) {
    ModuleSearchPath search_path;
    for (const fs::path& folder : request_.python_path) {
      std::error_code error;
      search_path.python.push_back(fs::absolute(folder, error));
    }
    if (is_present(project_.root / kProjectFile)) {
      const SourceFile* file = reader_.read(project_.root / kProjectFile);
      if (file == nullptr) return;
      std::optional<ProjectManifest> manifest = parse_project_yml(*file, diagnostics_);
      if (!manifest) return;
      project_.policy = std::move(manifest->policy);
      for (const std::string& folder : manifest->module_path) {
        search_path.v1.push_back((project_.root / folder).lexically_normal());
      }
    }
    finder_.emplace(std::move(search_path), reader_, diagnostics_);
    if (const SourceFile* main = reader_.read(project_.root / main_file)) load_all(*main);
  }

  Project take() && {
    sort_files(project_);
    return std::move(project_);
  }

 private:
  void load_all(const SourceFile& main) {
    add_unit(kMainNamespace, main);
    require("std", {});
    // NOLINTNEXTLINE(modernize-loop-convert): the units grow meanwhile.
    for (size_t i = 0; i < project_.units.size(); ++i) {
      for (const ast::Import& import : project_.units[i].syntax.imports) {
        require(import.module.text, import.module.span);
      }
    }
  }

  void add_unit(const std::string& name, const SourceFile& source) {
    project_.units.push_back({name, parse(source, max_nesting_, diagnostics_)});
  }

  // Loads `a`, `a::b` and `a::b::c`, as far as they exist.
  void require(const std::string& name, Span import) {
    for (size_t end = 0; end != std::string::npos;) {
      end = name.find("::", end + 1);
      const std::string prefix = name.substr(0, end);
      const auto [entry, is_new] = is_found_.try_emplace(prefix, false);
      if (is_new) {
        const SourceFile* source = find_source(prefix, import);
        if (source != nullptr) add_unit(prefix, *source);
        entry->second = source != nullptr;
      }
      if (!entry->second) return;
    }
  }

  // Null after an error.
  const SourceFile* find_source(const std::string& name, Span import) {
    const auto given =
        name == kMainNamespace ? request_.sources.end() : request_.sources.find(name);
    const bool is_given = given != request_.sources.end();
    const std::string module_name = name.substr(0, name.find(':'));
    if (name == module_name) {
      std::optional<Module> module = is_given ? Module() : finder_->find(name, import);
      if (!module) return nullptr;
      module->name = name;
      module_index_[name] = project_.modules.size();
      project_.modules.push_back(*std::move(module));
    }
    if (is_given) return &sources_.add(as_path(name) + ".cf", given->second);

    const Module& module = project_.modules[module_index_[module_name]];
    if (module.layout != Module::Layout::kBuiltIn) return read_model(module, name, import);
    if (const std::optional<std::string_view> text = built_in_model(name)) {
      return &sources_.add("<" + name + ">", std::string(*text));
    }
    report_missing(
        name, import,
        module_name == "std" ? std::vector<std::string>{"testing"} : std::vector<std::string>{});
    return nullptr;
  }

  const SourceFile* read_model(const Module& module, const std::string& name, Span import) {
    const fs::path stem = module.root / ("model" + as_path(name.substr(module.name.size())));
    const bool is_top = name == module.name;
    const fs::path file =
        is_top || is_folder(stem) ? stem / "_init.cf" : fs::path(stem.string() + ".cf");
    if (is_top || is_present(file)) return reader_.read(file, import);

    std::vector<std::string> siblings;
    for (const fs::path& entry : sorted_entries(stem.parent_path())) {
      if (entry.extension() == ".cf" || is_folder(entry)) siblings.push_back(entry.stem());
    }
    report_missing(name, import, siblings)
        .with_label("there is no `" + reader_.display(file) + "`");
    return nullptr;
  }

  Diagnostic& report_missing(const std::string& name, Span import,
                             std::vector<std::string> siblings) {
    const std::string parent = parent_of(name);
    for (std::string& sibling : siblings) sibling.insert(0, parent + "::");
    return diagnostics_.error(Fault::kProject, import, "cannot find the submodule `" + name + "`")
        .with_help(
            did_you_mean(name, std::vector<std::string_view>(siblings.begin(), siblings.end())));
  }

  const ProjectRequest& request_;
  uint32_t max_nesting_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
  FileReader reader_;
  std::optional<ModuleFinder> finder_;
  Project project_;
  absl::flat_hash_map<std::string, bool> is_found_;  // For each namespace that was looked for.
  absl::flat_hash_map<std::string, size_t> module_index_;
};

struct Entrance {
  fs::path root;
  fs::path main_file;
};

std::optional<Entrance> find_entrance(const ProjectRequest& request, Diagnostics& diagnostics) {
  const std::string shown = "`" + request.path.string() + "`";
  std::error_code error;
  const bool is_project = fs::is_directory(request.path, error);
  // A file that is a link still belongs to the folder that it was named in.
  fs::path root;
  if (!error) root = is_project ? request.path : fs::absolute(request.path, error).parent_path();
  if (!error) root = fs::canonical(root, error);
  if (error) {
    diagnostics.error(Fault::kProject, {}, "cannot open " + shown + ": " + error.message());
    return std::nullopt;
  }
  if (!is_project) return Entrance{root, request.path.filename()};
  if (is_present(root / kProjectFile)) return Entrance{root, request.main_file};
  diagnostics
      .error(Fault::kProject, {},
             "`" + root.string() + "` is not a project: it has no `project.yml`")
      .with_help("name a project's folder, or a single `.cf` file");
  return std::nullopt;
}

}  // namespace

std::optional<Project> load_project(const ProjectRequest& request, uint32_t max_nesting,
                                    SourceMap& sources, Diagnostics& diagnostics) {
  const bool is_in_memory = !request.sources.empty();
  const std::optional<Entrance> entrance =
      is_in_memory ? Entrance{request.path, {}} : find_entrance(request, diagnostics);
  if (!entrance) return std::nullopt;
  Loader loader(request, entrance->root, max_nesting, sources, diagnostics);
  if (is_in_memory) {
    loader.load_from_memory();
  } else {
    loader.load_from_files(entrance->main_file);
  }
  if (diagnostics.has_errors()) return std::nullopt;
  return std::move(loader).take();
}

}  // namespace floe
