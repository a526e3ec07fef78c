#include "compiler/project/project.h"

#include <sys/stat.h>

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
  Loader(const ProjectRequest& request, Project& project, ParsedFiles& files, SourceMap& sources,
         Diagnostics& diagnostics)
      : request_(request),
        project_(project),
        files_(files),
        sources_(sources),
        diagnostics_(diagnostics),
        reader_(project.root, sources, diagnostics) {}

  void load_from_memory() {
    const auto main = request_.sources.find(kMainNamespace);
    if (main == request_.sources.end()) {
      diagnostics_.error(Fault::kProject, {}, "the sources have no `__config__`, the main file");
      return;
    }
    finder_.emplace(ModuleSearchPath{}, reader_, diagnostics_);
    if (add_text(kMainNamespace, "main.cf", main->second)) follow_imports();
  }

  void load_from_files() {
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
    const fs::path main = project_.root / project_.main_file;
    const std::string shown = reader_.display(main);
    if (add_unit(kMainNamespace, shown, files_.open(main, shown), {})) follow_imports();
  }

 private:
  // Where the model files of a module are.
  struct ModelFolder {
    std::string path;  // Empty if it has none.
    std::string shown;
  };

  void follow_imports() {
    if (request_.imports_std) require("std", {});
    // NOLINTNEXTLINE(modernize-loop-convert): the units grow meanwhile.
    for (size_t i = 0; i < project_.units.size(); ++i) {
      for (const ast::Import& import : project_.units[i].syntax().imports) {
        if (has_python_ && request_.stops_at_python && !diagnostics_.has_errors()) return;
        require(import.module.text, import.module.span);
      }
    }
    if (!is_found_.contains("std")) {
      project_.dialect.std = Dialect::Std::kOther;
      add_text("std", "<std>", "");
    }
  }

  // Loads `a`, `a::b` and `a::b::c`, as far as they exist. `name` must outlive the loader.
  void require(std::string_view name, Span import) {
    if (is_found_.contains(name)) return;
    for (size_t end = 0; end != std::string_view::npos;) {
      end = name.find("::", end + 1);
      const auto [entry, is_new] = is_found_.try_emplace(name.substr(0, end), false);
      if (is_new) entry->second = load(std::string(entry->first), import);
      if (!entry->second) return;
    }
  }

  // These give false after an error.
  bool load(const std::string& name, Span import) {
    const auto given =
        name == kMainNamespace ? request_.sources.end() : request_.sources.find(name);
    const bool is_given = given != request_.sources.end();
    const std::string module = name.substr(0, name.find(':'));
    if (name == module && !add_module(is_given ? Module() : finder_->find(name, import), name)) {
      return false;
    }
    if (is_given) return add_text(name, as_path(name) + ".cf", given->second);
    if (const ModelFolder& folder = folders_[module]; !folder.path.empty()) {
      return add_file(name, folder, as_path(name.substr(module.size())), import);
    }
    if (const std::optional<std::string_view> text = built_in_model(name)) {
      return add_text(name, "<" + name + ">", std::string(*text));
    }
    report_missing(
        name, import,
        module == "std" ? std::vector<std::string>{"testing"} : std::vector<std::string>{});
    return false;
  }

  bool add_module(std::optional<Module> module, const std::string& name) {
    if (!module) return false;
    module->name = name;
    if (module->layout != Module::Layout::kBuiltIn) {
      folders_[name] = {module->root / "model", reader_.display(module->root / "model")};
      if (name == "std") {
        project_.dialect.std = identify_std(module->root, module->package);
        module->has_python &= project_.dialect.std == Dialect::Std::kOther;
      }
    }
    has_python_ |= module->has_python;
    project_.modules.push_back(*std::move(module));
    return true;
  }

  // `stem` is empty for the module's top namespace, and else starts with a slash.
  bool add_file(const std::string& name, const ModelFolder& folder, const std::string& stem,
                Span import) {
    struct stat status{};
    const bool is_package = stem.empty() || (stat((folder.path + stem).c_str(), &status) == 0 &&
                                             S_ISDIR(status.st_mode));
    const std::string file = stem + (is_package ? "/_init.cf" : ".cf");
    const std::string shown = folder.shown + file;
    const ParsedFiles::File parsed = files_.open(folder.path + file, shown);
    if (parsed.ok() || stem.empty() || is_present(folder.path + file)) {
      return add_unit(name, shown, parsed, import);
    }
    std::vector<std::string> siblings;
    for (const fs::path& entry : sorted_entries(fs::path(folder.path + stem).parent_path())) {
      if (entry.extension() == ".cf" || is_folder(entry)) siblings.push_back(entry.stem());
    }
    report_missing(name, import, siblings).with_label("there is no `" + shown + "`");
    return false;
  }

  bool add_text(const std::string& name, const std::string& shown, std::string text) {
    return add_unit(name, shown, files_.from_text(shown, std::move(text)), {});
  }

  bool add_unit(const std::string& name, const std::string& shown, const ParsedFiles::File& file,
                Span import) {
    if (!file.ok()) {
      reader_.report_unreadable(shown, file.status(),
                                name == kMainNamespace ? Fault::kProject : Fault::kInvalidModule,
                                import);
      return false;
    }
    sources_.include((*file)->source);
    diagnostics_.add_all((*file)->diagnostics);
    project_.units.push_back({name, *file});
    return true;
  }

  Diagnostic& report_missing(const std::string& name, Span import,
                             std::vector<std::string> siblings) {
    const std::string parent = parent_of(name);
    for (std::string& sibling : siblings) sibling.insert(0, parent + "::");
    return diagnostics_
        .error(Fault::kInvalidModule, import, "cannot find the submodule `" + name + "`")
        .about(name)
        .with_help(
            did_you_mean(name, std::vector<std::string_view>(siblings.begin(), siblings.end())));
  }

  const ProjectRequest& request_;
  Project& project_;
  ParsedFiles& files_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
  FileReader reader_;
  bool has_python_ = false;
  std::optional<ModuleFinder> finder_;
  absl::flat_hash_map<std::string_view, bool> is_found_;   // Each namespace that was looked for.
  absl::flat_hash_map<std::string, ModelFolder> folders_;  // By module.
};

// Sets the project's folders and its main file. False after an error.
bool find_entrance(const ProjectRequest& request, Project& project, Diagnostics& diagnostics) {
  const fs::path path = request.path.empty() ? "." : request.path;
  std::error_code error;
  const bool is_project = fs::is_directory(path, error);
  // A file that is a link still belongs to the folder that it was named in.
  fs::path start;
  if (!error) start = is_project ? path : fs::absolute(path, error).parent_path();
  if (!error) start = fs::canonical(start, error);
  if (!error) project.working_folder = request.works_here ? fs::current_path(error) : start;
  if (error) {
    diagnostics.error(Fault::kNoProject, {},
                      "cannot open `" + path.string() + "`: " + error.message());
    return false;
  }
  project.main_file = is_project ? request.main_file : path.filename();
  for (project.root = start; is_project && !is_present(project.root / kProjectFile);
       project.root = project.root.parent_path()) {
    if (!request.path.empty() || project.root == project.root.root_path()) {
      diagnostics
          .error(Fault::kNoProject, {},
                 "`" + start.string() + "` is not a project: it has no `project.yml`")
          .with_help("name a project's folder, or a single `.cf` file");
      return false;
    }
  }
  return true;
}

}  // namespace

absl::StatusOr<fs::path> find_project_root(const ProjectRequest& request) {
  Project project;
  Diagnostics diagnostics;
  if (!find_entrance(request, project, diagnostics)) {
    return absl::NotFoundError(diagnostics.all().front().message);
  }
  if (!is_present(project.root / kProjectFile)) {
    return absl::NotFoundError("`" + request.path.string() + "` is in no project's folder");
  }
  return project.root;
}

std::optional<Project> load_project(const ProjectRequest& request, ParsedFiles& files,
                                    SourceMap& sources, Diagnostics& diagnostics) {
  const absl::StatusOr<Inheritance> inheritance =
      request.inheritance ? *request.inheritance : find_inheritance(request.python_path);
  if (!inheritance.ok()) {
    diagnostics.error(Fault::kProject, {}, std::string(inheritance.status().message()));
    return std::nullopt;
  }
  Project project;
  project.dialect.inheritance = *inheritance;
  if (!request.sources.empty()) {
    project.root = project.working_folder = request.path;
    Loader(request, project, files, sources, diagnostics).load_from_memory();
  } else if (find_entrance(request, project, diagnostics)) {
    Loader(request, project, files, sources, diagnostics).load_from_files();
  }
  if (diagnostics.has_errors()) return std::nullopt;
  sort_files(project);
  return project;
}

}  // namespace floe
