#include "compiler/project/project_loader.h"

#include <algorithm>
#include <string_view>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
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
using Names = std::vector<std::string_view>;

constexpr const char* kMainNamespace = "__config__";

// Empty for a module's top namespace.
std::string parent_of(const std::string& name) {
  const size_t separator = name.rfind("::");
  return separator == std::string::npos ? "" : name.substr(0, separator);
}

std::string as_path(const std::string& name) { return absl::StrReplaceAll(name, {{"::", "/"}}); }

bool have_same_imports(const ast::File& left, const ast::File& right) {
  const auto target = [](const ast::Import& import) { return import.module.text; };
  return std::ranges::equal(left.imports, right.imports, {}, target, target);
}

// Moves what the diagnostics show at the imports of a file to the same imports of its next version.
void move_to_imports(const ast::File& before, const ast::File& after,
                     std::vector<Diagnostic>& diagnostics) {
  const auto move = [&](Span& span) {
    const auto place = [](const ast::Import& import) { return import.module.span; };
    const auto found = std::ranges::lower_bound(before.imports, span, {}, place);
    if (found != before.imports.end() && place(*found) == span) {
      span = place(after.imports[found - before.imports.begin()]);
    }
  };
  for (Diagnostic& diagnostic : diagnostics) {
    move(diagnostic.span);
    for (Note& note : diagnostic.notes) move(note.span);
  }
}

std::shared_ptr<Project> start_project(const ProjectRequest& request) {
  auto project = std::make_shared<Project>();
  project->files = request.files;
  project->tolerates_errors = request.tolerates_errors;
  project->root = project->working_folder = request.path;
  project->dialect.inheritance =
      request.inheritance ? *request.inheritance : find_inheritance(request.python_path);
  return project;
}

using FileVisit = ProjectLoader::FileVisit;

// `places` has the new number of each unit.
void renumber(std::vector<FileVisit>& trail, const std::vector<uint32_t>& places) {
  for (FileVisit& visit : trail) {
    visit.unit = places[visit.unit];
    visit.importer = places[visit.importer];
  }
}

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
        reader_(project.root, sources, diagnostics, request.files) {}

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
    if (!open_manifest() && !request_.tolerates_errors) return;
    if (request_.module) {
      std::string imports;
      for (const ModuleFolder& module : request_.modules()) {
        for (const auto& [space, path] : model_files(module.name, module.root, request_.files)) {
          imports += "import " + space + "\n";
        }
      }
      if (add_text(kMainNamespace, "<module>", imports)) follow_imports();
      return;
    }
    const fs::path main = project_.root / project_.main_file;
    const std::string shown = reader_.display(main);
    visit_.path = main;
    if (add_unit(kMainNamespace, shown, files_.open(main, shown), {})) follow_imports();
  }

  // Gives a project that could not be entered an empty main file.
  void ensure_main_file() {
    if (!project_.units.empty()) return;
    finder_.emplace(ModuleSearchPath{}, reader_, diagnostics_);
    add_text(kMainNamespace, "<main>", "");
    follow_imports();
  }

  // Repeats the visits of an earlier load, with the same warnings. Empty if they lead elsewhere
  // now.
  std::optional<Edits> retrace(const Project& before, const std::vector<FileVisit>& trail) {
    if (!open_manifest()) return std::nullopt;
    Edits edits;
    for (const FileVisit& visit : trail) {
      const Unit& unit = before.units[visit.unit];
      if (visit.unit != 0 && unit.name.find(':') == std::string::npos) {
        const auto edit = edits.find(visit.importer);
        const ast::File& importer =
            edit == edits.end() ? before.units[visit.importer].syntax() : edit->second->syntax;
        const Span import = visit.import ? importer.imports[*visit.import].module.span : Span{};
        if (!add_module(finder_->find(unit.name, import), unit.name) ||
            std::ranges::count(before.modules, project_.modules.back()) == 0) {
          return std::nullopt;
        }
      }
      if (visit.path.empty()) continue;
      // A folder hides the file of its name.
      const bool may_be_hidden = visit.unit != 0 && !visit.path.ends_with("/_init.cf");
      if (may_be_hidden && request_.files.is_folder(visit.path.substr(0, visit.path.rfind('.'))))
        return std::nullopt;
      if (files_.is_unchanged(visit.path, *unit.file)) {
        diagnostics_.add_all(unit.file->diagnostics);
        continue;
      }
      const ParsedFiles::File file = files_.open(visit.path, unit.file->source->path);
      files_.parse_opened(request_.cancellation);
      if (!file.ok() || !have_same_imports((*file)->syntax, unit.syntax())) return std::nullopt;
      diagnostics_.add_all((*file)->diagnostics);
      if (*file != unit.file) edits[visit.unit] = *file;
    }
    return edits;
  }

  [[nodiscard]] bool is_whole() const {
    return request_.imports_std && !request_.module && !(has_python_ && request_.stops_at_python);
  }
  // Its units are numbered as they were loaded.
  std::vector<FileVisit> take_trail() { return std::move(trail_); }

 private:
  bool open_manifest() {
    ModuleSearchPath search_path;
    for (const ModuleFolder& module : request_.modules()) search_path.given[module.name] = module;
    if (request_.module && request_.module->package.empty()) {
      search_path.v1.push_back(request_.module->root.parent_path());
    }
    for (const fs::path& folder : request_.python_path) {
      std::error_code error;
      search_path.python.push_back(fs::absolute(folder, error));
    }
    if (request_.more_modules.empty() && request_.files.is_present(project_.root / kProjectFile)) {
      const SourceFile* file = reader_.read(project_.root / kProjectFile);
      std::optional<ProjectManifest> manifest =
          file == nullptr ? std::nullopt : parse_project_yml(*file, diagnostics_);
      search_path.is_known = manifest.has_value();
      if (!manifest) manifest.emplace().module_path = {"libs"};  // As most projects have it.
      project_.policy = std::move(manifest->policy);
      for (const std::string& folder : manifest->module_path) {
        search_path.v1.push_back((project_.root / folder).lexically_normal());
      }
    }
    const bool is_sound = search_path.is_known;
    project_.module_path = search_path.v1;
    for (const fs::path& folder : search_path.python) {
      project_.module_path.push_back(folder / "inmanta_plugins");
    }
    finder_.emplace(std::move(search_path), reader_, diagnostics_);
    return is_sound;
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
        if (has_python_ && request_.stops_at_python && !request_.tolerates_errors) {
          parse_units();
          if (!diagnostics_.has_errors()) return;
        }
        visit_.importer = i;
        visit_.import = &import - project_.units[i].syntax().imports.data();
        const std::optional<uint32_t> unit = require(import.module.text, import.module.span);
        project_.links[i].imports.push_back(unit.value_or(UnitLinks::kMissing));
      }
    }
    if (const auto known = unit_by_name_.find("std"); known == unit_by_name_.end()) {
      project_.dialect.std = Dialect::Std::kOther;
      add_text("std", "<std>", "");
    } else if (!known->second) {
      add_text("std", "<std>", std::string(built_in_model("std").value_or("")));
    }
    parse_units();
  }

  void parse_units() {
    files_.parse_opened(request_.cancellation);
    for (; parsed_units_ < project_.units.size(); ++parsed_units_) {
      if (request_.tolerates_errors) continue;  // Then they follow each edit by themselves.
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
    request_.cancellation.throw_if_wanted();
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
    report_missing(name, import, [&] { return module == "std" ? Names{"std::testing"} : Names{}; });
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
    if (request_.on_module) request_.on_module(*module);
    project_.modules.push_back(*std::move(module));
    return true;
  }

  // `stem` is empty for the module's top namespace, and else starts with a slash.
  bool add_file(const std::string& name, const ModelFolder& folder, const std::string& stem,
                Span import) {
    std::string shown;
    const auto open = [&](const std::string& file) {
      shown = folder.shown + file;
      visit_.path = folder.path + file;
      return files_.open(visit_.path, shown);
    };
    // A folder hides the file of its name.
    ParsedFiles::File parsed = open(stem + "/_init.cf");
    if (!parsed.ok() && !stem.empty() && !request_.files.is_folder(folder.path + stem)) {
      parsed = open(stem + ".cf");
    }
    if (parsed.ok() || stem.empty() || request_.files.is_present(visit_.path)) {
      return add_unit(name, shown, parsed, import);
    }
    const auto siblings = [&] {
      const auto& names =
          namespaces_in(fs::path(folder.path + stem).parent_path(), parent_of(name));
      return Names(names.begin(), names.end());
    };
    report_missing(name, import, siblings).with_label("there is no `" + shown + "`");
    return false;
  }

  const std::vector<std::string>& namespaces_in(const fs::path& folder, const std::string& parent) {
    const auto [entry, is_new] = namespaces_by_folder_.try_emplace(folder.native());
    if (!is_new) return entry->second;
    for (const fs::path& path : request_.files.sorted_entries(folder)) {
      if (path.extension() == ".cf" || request_.files.is_folder(path)) {
        entry->second.push_back(parent + "::" + path.stem().native());
      }
    }
    return entry->second;
  }

  bool add_text(const std::string& name, const std::string& shown, std::string text) {
    visit_.path.clear();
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
    visit_.unit = project_.units.size();
    trail_.push_back(visit_);
    project_.units.push_back({name, *file});
    project_.links.emplace_back();
    return true;
  }

  Diagnostic& report_missing(const std::string& name, Span import,
                             absl::FunctionRef<Names()> list_siblings) {
    parse_units();
    Diagnostic error = Diagnostic::error(Fault::kInvalidModule, import,
                                         "cannot find the submodule `" + name + "`");
    return diagnostics_.add(error.about(name).with_search_for_help(
        [&] { return did_you_mean(name, list_siblings()); }));
  }

  const ProjectRequest& request_;
  Project& project_;
  ParsedFiles& files_;
  SourceMap& sources_;
  Diagnostics& diagnostics_;
  FileReader reader_;
  bool has_python_ = false;
  size_t parsed_units_ = 0;
  FileVisit visit_;  // The visit under way.
  std::vector<FileVisit> trail_;
  std::optional<ModuleFinder> finder_;
  // Each namespace that was looked for. It has no unit if it was not found.
  absl::flat_hash_map<std::string_view, std::optional<uint32_t>> unit_by_name_;
  absl::flat_hash_map<std::string, ModelFolder> folders_;  // By module.
  absl::flat_hash_map<std::string, std::vector<std::string>> namespaces_by_folder_;
};

}  // namespace

std::shared_ptr<const Project> ProjectLoader::load(const ProjectRequest& request,
                                                   uint32_t max_nesting, SourceMap& sources,
                                                   Diagnostics& diagnostics) {
  const uint64_t generation = files_.generation();
  sources = files_.begin_compile(request.files, max_nesting, request.tolerates_errors);
  if (files_.generation() != generation) last_ = nullptr;
  if (request.tolerates_errors) return load_despite_errors(request, sources, diagnostics);
  const std::shared_ptr<Project> project = start_project(request);
  if (request.sources.empty()) {
    if (!find_entrance(request, *project, diagnostics)) return nullptr;
    if (load_again(request, *project, sources, diagnostics)) {
      sources.fall_back_on({last_, &last_->sources});
      return last_;
    }
  }

  Loader loader(request, *project, files_, sources, diagnostics);
  request.sources.empty() ? loader.load_from_files() : loader.load_from_memory();
  if (diagnostics.has_errors()) return nullptr;
  const std::vector<uint32_t> places = sort_files(*project);
  if (request.sources.empty() && loader.is_whole()) {
    trail_ = loader.take_trail();
    renumber(trail_, places);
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
  last_->files = fresh.files;
  last_->dialect = fresh.dialect;
  last_->policy = std::move(fresh.policy);
  for (const auto& [unit, file] : *edits) replace_file(unit, file);
  return true;
}

std::shared_ptr<const Project> ProjectLoader::load_despite_errors(const ProjectRequest& request,
                                                                  SourceMap& sources,
                                                                  Diagnostics& diagnostics) {
  if (last_ == nullptr || !request.disk_is_unchanged || !follow_buffers(request)) {
    last_ = nullptr;
    const std::shared_ptr<Project> project = start_project(request);
    project->sources = sources;
    Diagnostics found;
    // The loader shows paths relative to the root, so that comes first.
    const bool has_entrance = request.sources.empty() && find_entrance(request, *project, found);
    Loader loader(request, *project, files_, project->sources, found);
    if (!request.sources.empty()) {
      loader.load_from_memory();
    } else if (has_entrance) {
      loader.load_from_files();
    }
    loader.ensure_main_file();
    trail_ = loader.take_trail();
    std::erase_if(trail_,
                  [&](const FileVisit& visit) { return !request.files.buffer(visit.path); });
    renumber(trail_, sort_files(*project));
    faults_ = found.all();
    last_ = project;
  }
  for (const Unit& unit : last_->units) diagnostics.add_all(unit.file->diagnostics);
  diagnostics.add_all(faults_);
  sources.fall_back_on({last_, &last_->sources});
  return last_;
}

bool ProjectLoader::follow_buffers(const ProjectRequest& request) {
  const auto texts = request.files.edits_since(last_->files);
  if (!texts || !request.sources.empty()) return false;
  Edits edits;
  for (const auto& [before, now] : *texts) {
    const size_t others = edits.size();
    for (const FileVisit& visit : trail_) {
      if (last_->files.buffer(visit.path) != before) continue;
      const ParsedFile& old_file = *last_->units[visit.unit].file;
      const ParsedFiles::File file = files_.open(visit.path, old_file.source->path);
      files_.parse_opened(request.cancellation);
      if (!file.ok() || !have_same_imports((*file)->syntax, old_file.syntax)) return false;
      edits[visit.unit] = *file;
    }
    if (edits.size() == others) return false;
  }

  if (last_.use_count() != 1) last_ = std::make_shared<Project>(*last_);
  last_->files = request.files;
  for (const auto& [unit, file] : edits) {
    move_to_imports(last_->units[unit].syntax(), file->syntax, faults_);
    replace_file(unit, file);
  }
  if (request.on_module) std::ranges::for_each(last_->modules, request.on_module);
  return true;
}

void ProjectLoader::replace_file(uint32_t unit, std::shared_ptr<const ParsedFile> file) {
  last_->sources.exclude(*last_->units[unit].file->source);
  last_->sources.include(file->source);
  last_->units[unit].file = std::move(file);
}

}  // namespace floe
