#include "compiler/cli/watch_command.h"

#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>

#include "compiler/cli/exit_status.h"
#include "compiler/cli/hand_over.h"
#include "compiler/cli/saved_files.h"
#include "compiler/cli/warm.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

bool succeeds_in_child(absl::FunctionRef<int()> compile) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    std::_Exit(compile());
  }
  int status = 0;
  return child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && status == 0;
}

// Gives whether one of them has Python code.
bool watch_modules(Workspace& workspace, const ProjectRequest& request, const Limits& limits,
                   SavedFiles& saved) {
  SourceMap sources;
  Diagnostics faults;
  const std::shared_ptr<const Project> project = workspace.load(request, limits, sources, faults);
  if (project == nullptr) {
    for (const Diagnostic& fault : faults.all()) {
      if (!fault.span.is_located()) continue;
      const std::filesystem::path file = sources.position(fault.span.begin).file->path;
      if (file.is_absolute()) saved.watch(file.parent_path());  // It is outside the project.
    }
    return false;
  }
  for (const Module& module : project->modules) saved.watch(module.root);
  return std::ranges::any_of(project->modules, &Module::has_python);
}

}  // namespace

void watch_command(const Options& options, absl::FunctionRef<int(Workspace&)> compile) {
  ProjectRequest request = options.compilation.project;
  const absl::StatusOr<std::filesystem::path> root = find_project_root(request);
  if (!root.ok() && !std::filesystem::is_regular_file(request.path)) {
    throw CommandError(std::string(root.status().message()));
  }
  SavedFiles saved;
  saved.watch(root.ok() ? *root : std::filesystem::absolute(request.path).parent_path());
  Workspace workspace;
  std::signal(SIGCHLD, SIG_DFL);
  while (true) {
    const auto start = std::chrono::steady_clock::now();
    request.python_path = own_python_environment().python_path;
    if (watch_modules(workspace, request, options.compilation.limits, saved)) keep_warm(options);

    const bool has_compiled = succeeds_in_child([&] { return compile(workspace); });
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    saved.note_end_of_compile();
    print_message(fmt::format("{} in {:.2f} s; waiting for a change\n",
                              has_compiled ? "compiled" : "failed", time.count()));
    saved.wait();
    while (waitpid(-1, nullptr, WNOHANG) > 0) {  // A daemon that has ended.
    }
  }
}

}  // namespace floe
