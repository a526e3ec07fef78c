#include "compiler/project/project.h"

#include <algorithm>
#include <system_error>

#include "absl/strings/str_replace.h"

namespace floe {

namespace fs = std::filesystem;

std::string Module::python_stem(std::string_view space) const {
  return package.native() +
         absl::StrReplaceAll(std::string(space.substr(name.size())), {{"::", "/"}});
}

const Module* Project::module_of(std::string_view space) const {
  const auto found = std::ranges::find(modules, module_name(space), &Module::name);
  return found == modules.end() ? nullptr : &*found;
}

std::vector<ModuleFolder> ProjectRequest::modules() const {
  std::vector<ModuleFolder> all = more_modules;
  if (module) all.insert(all.begin(), *module);
  return all;
}

bool find_entrance(const ProjectRequest& request, Project& project, Diagnostics& diagnostics) {
  if (request.module) {
    const fs::path& root = request.module->root;
    project.root = project.working_folder =
        request.more_modules.empty() ? root : root.parent_path();
    for (const ModuleFolder& module : request.modules())
      project.checked_modules.insert(module.name);
    return true;
  }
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
  for (project.root = start; is_project && !request.files.is_present(project.root / kProjectFile);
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

absl::StatusOr<fs::path> find_project_root(const ProjectRequest& request) {
  Project project;
  Diagnostics diagnostics;
  if (!find_entrance(request, project, diagnostics)) {
    return absl::NotFoundError(diagnostics.all().front().message);
  }
  if (!request.files.is_present(project.root / kProjectFile)) {
    return absl::NotFoundError("`" + request.path.string() + "` is in no project's folder");
  }
  return project.root;
}

}  // namespace floe
