#include "compiler/check/check_targets.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "compiler/system/files.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

// A file in a project's subfolder uses that project's modules.
void enter_enclosing_project(ProjectRequest& request) {
  if (request.module || is_folder(request.path) || !is_present(request.path)) return;
  const fs::path file =
      fs::canonical(fs::absolute(request.path).parent_path()) / request.path.filename();
  for (fs::path folder = file; folder != folder.root_path();) {
    folder = folder.parent_path();
    if (!is_present(folder / kProjectFile)) continue;
    request.path = folder;
    request.main_file = file.lexically_relative(folder);
    return;
  }
}

}  // namespace

std::vector<CheckTarget> find_check_targets(const std::vector<std::string>& paths,
                                            const ProjectRequest& base) {
  std::vector<CheckTarget> targets;
  std::set<fs::path> main_files;
  // By the modules' folder and layout, which decide where their imports are sought.
  std::map<std::pair<fs::path, bool>, std::pair<size_t, std::set<std::string>>> groups;
  for (const std::string& path : paths.empty() ? std::vector<std::string>{""} : paths) {
    ProjectRequest request = base;
    request.path = path;
    request.module = find_module_folder(path);
    request.tolerates_errors = true;
    enter_enclosing_project(request);
    Project entrance;
    Diagnostics told_later;
    if (find_entrance(request, entrance, told_later) &&
        !main_files.insert(entrance.root / entrance.main_file).second) {
      continue;
    }
    if (const std::optional<ModuleFolder>& module = request.module) {
      const fs::path folder = module->root.parent_path();
      auto& [position, names] = groups[{folder, module->package.empty()}];
      if (names.empty()) position = targets.size();
      if (names.insert(module->name).second && position != targets.size()) {
        targets[position].request.more_modules.push_back(*module);
        targets[position].root = folder;
        continue;
      }
    }
    targets.push_back({std::move(request), entrance.root});
  }
  return targets;
}

std::vector<CheckTarget> split_modules(const CheckTarget& target) {
  std::vector<CheckTarget> targets;
  ProjectRequest request = target.request;
  request.more_modules.clear();
  for (const ModuleFolder& module : target.request.modules()) {
    request.module = module;
    targets.push_back({request, module.root});
  }
  return targets;
}

}  // namespace floe
