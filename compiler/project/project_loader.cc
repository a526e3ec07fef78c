#include "compiler/project/project_loader.h"

#include <sys/stat.h>

#include <algorithm>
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

// Empty for a module's top namespace.
std::string parent_of(const std::string& name) {
  const size_t separator = name.rfind("::");
  return separator == std::string::npos ? "" : name.substr(0, separator);
}

std::string as_path(const std::string& name) { return absl::StrReplaceAll(name, {{"::", "/"}}); }

bool is_folder_at(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

bool have_same_imports(const ast::File& left, const ast::File& right) {
  const auto target = [](const ast::Import& import) { return import.module.text; };
  return std::ranges::equal(left.imports, right.imports, {}, target, target);
}

using Step = ProjectLoader::Step;
using Edits = absl::flat_hash_map<uint32_t, std::shared_ptr<const ParsedFile>>;  // By unit.

// Follows imports from a worklist. A bad file or module stops only what lies behind it.
// Files are parsed in batches: only once their imports are needed, or something else may be
// reported, which must come after their own diagnostics.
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
    if (!open_manifest()) return;
    if (const std::optional<ModuleFolder>& module = request_.module) {
      std::string imports;
      for (const auto& [space, path] : model_files(module->name, module->root)) {
        imports += "import " + space + "\n";
      }
      if (add_text(kMainNamespace, "<module>", imports)) follow_imports();
      return;
    }
    const fs::path main = project_.root / project_.main_file;
    const std::string shown = reader_.display(main);
    step_.path = main;
    if (add_unit(kMainNamespace, shown, files_.open(main, shown), {})) follow_imports();
  }

  // Takes the steps of an earlier load, with the same warnings. Empty if they lead elsewhere now.
  std::optional<Edits> retrace(const Project& before, const std::vector<Step>& trail) {
    if (!open_manifest()) return std::nullopt;
    Edits edits;
    for (const Step& step : trail) {
      const Unit& unit = before.units[step.unit];
      if (step.unit != 0 && unit.name.find(':') == std::string::npos) {
        const auto edit = edits.find(step.importer);
        const ast::File& importer =
            edit == edits.end() ? before.units[step.importer].syntax() : edit->second->syntax;
        const Span import = step.import ? importer.imports[*step.import].module.span : Span{};
        if (!add_module(finder_->find(unit.name, import), unit.name) ||
            std::ranges::count(before.modules, project_.modules.back()) == 0) {
          return std::nullopt;
        }
      }
      if (step.path.empty()) continue;
      // A folder hides the file of its name.
      const bool may_be_hidden = step.unit != 0 && !step.path.ends_with("/_init.cf");
      if (may_be_hidden && is_folder_at(step.path.substr(0, step.path.rfind('.'))))
        return std::nullopt;
      if (files_.is_unchanged(step.path, *unit.file)) {
        diagnostics_.add_all(unit.file->diagnostics);
        continue;
      }
      const ParsedFiles::File file = files_.open(step.path, unit.file->source->path);
      files_.parse_opened();
      if (!file.ok() || !have_same_imports((*file)->syntax, unit.syntax())) return std::nullopt;
      diagnostics_.add_all((*file)->diagnostics);
      if (*file != unit.file) edits[step.unit] = *file;
    }
    return edits;
  }

  [[nodiscard]] bool is_whole() const {
    return request_.imports_std && !request_.module && !(has_python_ && request_.stops_at_python);
  }
  // Its units are numbered as they were loaded.
  std::vector<Step> take_trail() { return std::move(trail_); }

 private:
  bool open_manifest() {
    ModuleSearchPath search_path;
    search_path.given = request_.module;
    if (request_.module && request_.module->package.empty()) {
      search_path.v1.push_back(project_.root.parent_path());
    }
    for (const fs::path& folder : request_.python_path) {
      std::error_code error;
      search_path.python.push_back(fs::absolute(folder, error));
    }
    if (is_present(project_.root / kProjectFile)) {
      const SourceFile* file = reader_.read(project_.root / kProjectFile);
      if (file == nullptr) return false;
      std::optional<ProjectManifest> manifest = parse_project_yml(*file, diagnostics_);
      if (!manifest) return false;
      project_.policy = std::move(manifest->policy);
      for (const std::string& folder : manifest->module_path) {
        search_path.v1.push_back((project_.root / folder).lexically_normal());
      }
    }
    finder_.emplace(std::move(search_path), reader_, diagnostics_);
    return true;
  }

  // Where the model files of a module are.
  struct ModelFolder {
    std::string path;  // Empty if it has none.
    std::string shown;
  };

  void follow_imports() {
    if (request_.imports_std) require("std", {});
    // NOLINTNEXTLINE(modernize-loop-convert): the units grow meanwhile.
    for (size_t i = 0; i < project_.units.size(); ++i) {
      if (i == parsed_units_) parse_units();
      project_.links[i].imports.reserve(project_.units[i].syntax().imports.size());
      for (const ast::Import& import : project_.units[i].syntax().imports) {
        if (has_python_ && request_.stops_at_python) {
          parse_units();
          if (!diagnostics_.has_errors()) return;
        }
        step_.importer = i;
        step_.import = &import - project_.units[i].syntax().imports.data();
        if (const std::optional<uint32_t> unit = require(import.module.text, import.module.span)) {
          project_.links[i].imports.push_back(*unit);
        }
      }
    }
    if (!unit_by_name_.contains("std")) {
      project_.dialect.std = Dialect::Std::kOther;
      add_text("std", "<std>", "");
      parse_units();
    }
  }

  void parse_units() {
    files_.parse_opened();
    for (; parsed_units_ < project_.units.size(); ++parsed_units_) {
      diagnostics_.add_all(project_.units[parsed_units_].file->diagnostics);
    }
  }

  // Loads `a`, `a::b` and `a::b::c`, as far as they exist, and gives the unit of the last. `name`
  // must outlive the loader.
  std::optional<uint32_t> require(std::string_view name, Span import) {
    if (const auto known = unit_by_name_.find(name); known != unit_by_name_.end()) {
      return known->second;
    }
    // Mostly the namespace around it is loaded, and then so are those around that.
    const size_t last = name.rfind("::");
    const auto around = unit_by_name_.find(name.substr(0, last));
    std::optional<uint32_t> unit = around == unit_by_name_.end() ? std::nullopt : around->second;
    for (size_t end = unit ? last : 0; end != std::string_view::npos;) {
      end = name.find("::", end + 1);
      const auto [entry, is_new] = unit_by_name_.try_emplace(name.substr(0, end));
      if (is_new && load(std::string(entry->first), import)) {
        entry->second = project_.units.size() - 1;
        project_.links.back().parent = unit;
      }
      unit = entry->second;
      if (!unit) break;
    }
    return unit;
  }

  // These give false after an error.
  bool load(const std::string& name, Span import) {
    const auto given =
        name == kMainNamespace ? request_.sources.end() : request_.sources.find(name);
    const bool is_given = given != request_.sources.end();
    const std::string module(module_name(name));
    if (name == module) {
      parse_units();
      if (!add_module(is_given ? Module() : finder_->find(name, import), name)) return false;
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
    std::string shown;
    const auto open = [&](const std::string& file) {
      shown = folder.shown + file;
      step_.path = folder.path + file;
      return files_.open(step_.path, shown);
    };
    // A folder hides the file of its name.
    ParsedFiles::File parsed = open(stem + "/_init.cf");
    if (!parsed.ok() && !stem.empty() && !is_folder_at(folder.path + stem)) {
      parsed = open(stem + ".cf");
    }
    if (parsed.ok() || stem.empty() || is_present(step_.path)) {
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
    step_.path.clear();
    return add_unit(name, shown, files_.from_text(shown, std::move(text)), {});
  }

  bool add_unit(const std::string& name, const std::string& shown, const ParsedFiles::File& file,
                Span import) {
    if (!file.ok()) {
      parse_units();
      reader_.report_unreadable(shown, file.status(),
                                name == kMainNamespace ? Fault::kProject : Fault::kInvalidModule,
                                import);
      return false;
    }
    sources_.include((*file)->source);
    step_.unit = project_.units.size();
    trail_.push_back(step_);
    project_.units.push_back({name, *file});
    project_.links.emplace_back();
    return true;
  }

  Diagnostic& report_missing(const std::string& name, Span import,
                             std::vector<std::string> siblings) {
    parse_units();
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
  size_t parsed_units_ = 0;
  Step step_;  // The one being taken.
  std::vector<Step> trail_;
  std::optional<ModuleFinder> finder_;
  // Each namespace that was looked for. It has no unit if it was not found.
  absl::flat_hash_map<std::string_view, std::optional<uint32_t>> unit_by_name_;
  absl::flat_hash_map<std::string, ModelFolder> folders_;  // By module.
};

}  // namespace

std::shared_ptr<const Project> ProjectLoader::load(const ProjectRequest& request,
                                                   uint32_t max_nesting, SourceMap& sources,
                                                   Diagnostics& diagnostics) {
  const uint64_t generation = files_.generation();
  sources = files_.begin_compile(max_nesting);
  if (files_.generation() != generation) last_ = nullptr;
  const absl::StatusOr<Inheritance> inheritance =
      request.inheritance ? *request.inheritance : find_inheritance(request.python_path);
  if (!inheritance.ok()) {
    diagnostics.error(Fault::kProject, {}, std::string(inheritance.status().message()));
    return nullptr;
  }
  auto project = std::make_shared<Project>();
  project->dialect.inheritance = *inheritance;
  if (!request.sources.empty()) {
    project->root = project->working_folder = request.path;
  } else if (!find_entrance(request, *project, diagnostics)) {
    return nullptr;
  } else if (load_again(request, *project, sources, diagnostics)) {
    sources.fall_back_on({last_, &last_->sources});
    return last_;
  }

  Loader loader(request, *project, files_, sources, diagnostics);
  request.sources.empty() ? loader.load_from_files() : loader.load_from_memory();
  if (diagnostics.has_errors()) return nullptr;
  const std::vector<uint32_t> places = sort_files(*project);
  if (request.sources.empty() && loader.is_whole()) {
    trail_ = loader.take_trail();
    for (Step& step : trail_) {
      step.unit = places[step.unit];
      step.importer = places[step.importer];
    }
    for (const Unit& unit : project->units) project->sources.include(unit.file->source);
    last_ = project;
  }
  return project;
}

bool ProjectLoader::load_again(const ProjectRequest& request, Project fresh, SourceMap& sources,
                               Diagnostics& diagnostics) {
  if (last_ == nullptr || last_->root != fresh.root || last_->main_file != fresh.main_file ||
      !request.imports_std ||
      (request.stops_at_python && std::ranges::any_of(last_->modules, &Module::has_python))) {
    return false;
  }
  Diagnostics found;
  const std::optional<Edits> edits =
      Loader(request, fresh, files_, sources, found).retrace(*last_, trail_);
  if (!edits || found.has_errors()) return false;
  diagnostics.add_all(found.all());

  if (last_.use_count() != 1) last_ = std::make_shared<Project>(*last_);
  last_->working_folder = fresh.working_folder;
  last_->dialect = fresh.dialect;
  last_->policy = std::move(fresh.policy);
  for (const auto& [unit, file] : *edits) {
    last_->sources.exclude(*last_->units[unit].file->source);
    last_->sources.include(file->source);
    last_->units[unit].file = file;
  }
  return true;
}

}  // namespace floe
