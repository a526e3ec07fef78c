#include "compiler/lsp/analyses.h"

#include <algorithm>

namespace floe::lsp {
namespace {

namespace fs = std::filesystem;
using enum Target::Kind;

std::optional<Target> enclosing_module(const fs::path& file) {
  // A new file has only a buffer.
  const auto module = find_module_folder(is_present(file) ? file : file.parent_path() / "_init.cf");
  return module ? std::optional(Target{kModule, module->root}) : std::nullopt;
}

}  // namespace

std::optional<Target> enclosing_project(const std::string& path) {
  for (fs::path folder = path; is_file(path) && folder.has_relative_path();) {
    folder = folder.parent_path();
    if (is_present(folder / kProjectFile)) return Target{kProject, folder};
  }
  return std::nullopt;
}

void Analyses::note_edit(const std::string& path) {
  for (const auto& [target, analysis] : analyses_) analysis->note_edit(path);
}

void Analyses::note_change_on_disk(const std::string& path) {
  for (const auto& [target, analysis] : analyses_) analysis->note_change_on_disk(path);
}

void Analyses::note_any_change() {
  for (const auto& [target, analysis] : analyses_) analysis->note_any_change();
}

Analysis& Analyses::get(const Target& target) {
  std::unique_ptr<Analysis>& analysis = analyses_[target];
  if (analysis == nullptr) analysis = std::make_unique<Analysis>(target, environment_);
  analysis->update();
  return *analysis;
}

std::vector<Target> Analyses::folder_targets() const {
  std::vector<Target> targets;
  for (const std::string& folder : environment_.documents.folders()) {
    if (is_present(fs::path(folder) / kProjectFile)) {
      targets.push_back({kProject, folder});
    } else if (find_module_folder(folder)) {
      targets.push_back({kModule, folder});
    }
  }
  std::ranges::sort(targets);  // Projects come first.
  return targets;
}

Analysis& Analyses::of(const std::string& path) {
  if (!is_file(path)) return get({kText, path});
  const std::optional<Target> project = enclosing_project(path);
  Analysis* importer = nullptr;  // The first for which it is a dependency.
  const auto owns = [&](const Target& target) {
    Analysis& analysis = get(target);
    const Namespace* space = analysis.space_of(path);
    if (space != nullptr && importer == nullptr) importer = &analysis;
    return space != nullptr && analysis.is_own(*space);
  };
  if (project && owns(*project)) return get(*project);
  for (const Target& folder : folder_targets()) {
    if (owns(folder)) return get(folder);
  }
  if (importer != nullptr) return *importer;
  if (const std::optional<Target> module = enclosing_module(path); module && owns(*module)) {
    return get(*module);
  }
  if (!project) return get({is_present(path) ? kLooseFile : kText, path});
  return get({kMainFile, project->path, fs::path(path).lexically_relative(project->path)});
}

std::vector<Analysis*> Analyses::all() {
  for (const std::string& path : environment_.documents.paths()) {
    if (is_model(path)) of(path);
  }
  for (const Target& folder : folder_targets()) get(folder);
  std::vector<Analysis*> known;
  known.reserve(analyses_.size());
  for (const auto& [target, analysis] : analyses_) known.push_back(&get(target));
  return known;
}

std::vector<Analyses::Active> Analyses::active() {
  std::vector<Active> all;
  const auto entry = [&](Analysis& analysis) -> Active& {
    const auto found = std::ranges::find(all, &analysis, &Active::analysis);
    return found != all.end() ? *found : all.emplace_back(Active{&analysis, {}});
  };
  for (const std::string& path : environment_.documents.paths()) {
    if (!is_model(path)) continue;
    entry(of(path)).documents.push_back(path);
    // That project is asked about the file after each edit, so it has to stay.
    const std::optional<Target> project = enclosing_project(path);
    entry(project ? get(*project) : of(path)).is_whole = true;
  }
  for (const Target& folder : folder_targets()) entry(get(folder)).is_whole = true;
  std::erase_if(analyses_, [&](const auto& known) {
    return std::ranges::count(all, known.second.get(), &Active::analysis) == 0;
  });
  return all;
}

}  // namespace floe::lsp
