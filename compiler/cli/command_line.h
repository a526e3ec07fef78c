#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/cli/options.h"
#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin_host.h"

namespace floe {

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

  // One that has floe-inmanta. Otherwise it throws a CommandError that starts with `need`.
  [[nodiscard]] std::filesystem::path require_interpreter(const std::string& need) const;
};

// Gives the command's exit status, or shows the error that has ended it.
int report_errors(const std::function<int()>& command);

// Runs `floe ARGUMENTS...` on file descriptors 1 and 2, and returns its exit status. What a host or
// `poll` throws passes through. Only signals that have their default action get a handler.
int run_command_line(const std::vector<std::string>& arguments, const Process& process);

}  // namespace floe
