#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/cli/exit_status.h"
#include "compiler/cli/options.h"
#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin_host.h"

namespace floe {

class ScratchCopy;

// What a process with a Python interpreter adds to the command.
struct PythonRuntime {
  std::filesystem::path interpreter;
  // The folders that may hold `inmanta_plugins/`, in order.
  std::vector<std::filesystem::path> python_path;
  // Called once for each compile. The host comes after that of `std`, and may change the working
  // directory.
  std::function<std::unique_ptr<PluginHost>(Compilation&, const Options&)> make_host;
  // Called every few thousand steps, if set. It may throw, as after Ctrl-C.
  std::function<void()> poll;
  // Returns the exit status.
  std::function<int(const Options&)> run_export;
  // Makes all Python code keep to the scratch copy in this folder, from then on.
  std::function<void(const std::filesystem::path&)> enter_scratch_copy;
};

struct Process {
  // Without it, a project that needs Python replaces this process with an interpreter.
  std::optional<PythonRuntime> python;
  // The process is about to end, so the last model and its hosts are never destroyed.
  bool exits_afterwards = false;
  bool shows_progress = true;
  Workspace* workspace = nullptr;  // For all its compiles, if set.
  // In a daemon's child: where the binary that called would look for modules. In place of a
  // hand-over, NeedsPython then passes through.
  std::optional<std::vector<std::filesystem::path>> callers_path{};
  ScratchCopy* scratch = nullptr;  // In which its compiles run, if set.

  // What takes the place of a folder on Python's path.
  [[nodiscard]] std::filesystem::path import_folder(const std::filesystem::path& folder) const;
  // With the paths of the originals in place of those of the scratch copy.
  [[nodiscard]] std::string as_shown(std::string_view text) const;

  // One that has floe-inmanta. Otherwise it throws a CommandError that starts with `need`.
  [[nodiscard]] std::filesystem::path require_interpreter(const std::string& need) const;
};

// Gives the command's exit status, or shows the error that has ended it.
int report_errors(const std::function<int()>& command, int status_of_error = kExitFault);

// Runs `floe ARGUMENTS...` on file descriptors 1 and 2, and returns its exit status. What a host or
// `poll` throws passes through. Only signals that have their default action get a handler.
int run_command_line(const std::vector<std::string>& arguments, const Process& process);

}  // namespace floe
