#include "compiler/daemon/watch_command.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>

#include "compiler/daemon/saves.h"
#include "compiler/daemon/warm.h"
#include "compiler/driver/hand_over.h"
#include "compiler/project/file_reader.h"
#include "compiler/project/manifests.h"
#include "compiler/std/password_file.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

bool succeeds_in_child(absl::FunctionRef<int()> compile) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    std::_Exit(compile());
  }
  int status = 0;
  return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

// A module that is missing may appear in any of its folders.
void watch_module_path(const fs::path& root, Saves& saves) {
  SourceMap sources;
  Diagnostics faults;
  const SourceFile* file = FileReader(root, sources, faults).read(root / kProjectFile);
  if (const auto manifest = file == nullptr ? std::nullopt : parse_project_yml(*file, faults)) {
    for (const std::string& folder : manifest->module_path) saves.watch(root / folder);
  }
}

// Gives whether one of them has Python code.
bool watch_modules(Workspace& workspace, const ProjectRequest& request, const fs::path& root,
                   const Limits& limits, Saves& saves) {
  SourceMap sources;
  Diagnostics faults;
  const std::shared_ptr<const Project> project = workspace.load(request, limits, sources, faults);
  if (project == nullptr) {
    for (const Diagnostic& fault : faults.all()) {
      if (!fault.span.is_located()) continue;
      const fs::path file = sources.position(fault.span.begin).file->path;
      if (file.is_absolute()) saves.watch(file.parent_path());  // It is outside the project.
    }
    if (std::ranges::count(faults.all(), Fault::kModuleNotFound, &Diagnostic::fault) != 0) {
      watch_module_path(root, saves);
    }
    return false;
  }
  for (const Module& module : project->modules) {
    for (const fs::path& path : {module.root, module.package}) {
      if (!path.empty()) saves.watch(path);
    }
  }
  return std::ranges::any_of(project->modules, &Module::has_python);
}

}  // namespace

void watch_command(const RunOptions& options, absl::FunctionRef<int(Workspace&)> compile) {
  ProjectRequest request = options.compilation.project;
  const absl::StatusOr<fs::path> root = find_project_root(request);
  if (!root.ok() && !fs::is_regular_file(request.path)) {
    throw CommandError(std::string(root.status().message()));
  }
  const fs::path folder = root.ok() ? *root : fs::absolute(request.path).parent_path();
  const fs::path start_folder = fs::current_path();
  const Outputs& outputs = options.outputs;
  Saves saves({outputs.dump, outputs.stats_json, outputs.trace, outputs.compile_data,
               folder / stdlib::kPasswordFile});
  saves.watch(folder);
  if (!request.path.empty()) saves.watch(request.path);  // It may lead through a link.
  Workspace workspace;
  std::signal(SIGCHLD, SIG_DFL);
  while (true) {
    const auto start = std::chrono::steady_clock::now();
    std::error_code ignored;
    fs::current_path(start_folder, ignored);  // It may have been removed and made again.
    request.python_path = own_python_environment().python_path;
    if (watch_modules(workspace, request, folder, options.compilation.limits, saves))
      keep_warm(request);

    const bool has_compiled = succeeds_in_child([&] { return compile(workspace); });
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    saves.note_end_of_compile();
    print_message(fmt::format("{} in {:.2f} s; waiting for a change\n",
                              has_compiled ? "compiled" : "failed", time.count()));
    saves.wait();
    while (waitpid(-1, nullptr, WNOHANG) > 0) {  // A daemon that has ended.
    }
  }
}

}  // namespace floe
