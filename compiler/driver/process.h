#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/driver/run_options.h"
#include "compiler/plugins/plugin_host.h"
#include "compiler/project/python_environment.h"

namespace floe {

class ScratchCopy;

// What a process with a Python interpreter adds to the command.
struct PythonRuntime {
  std::filesystem::path interpreter;
  // The folders that may hold `inmanta_plugins/`, in order.
  std::vector<std::filesystem::path> python_path;
  // Called once for each compile. The host comes after that of `std`, and may change the working
  // directory.
  std::function<std::unique_ptr<PluginHost>(Compilation&, const RunOptions&)> make_host;
  // Called every few thousand steps, if set. It may throw, as after Ctrl-C.
  std::function<void()> poll;
  // Makes all Python code keep to the scratch copy in this folder, from then on.
  std::function<void(const std::filesystem::path&)> enter_scratch_copy;
};

// The process in which a command runs: the binary, a Python interpreter, or a daemon's child.
struct Process {
  // Without it, a project that needs Python replaces this process with an interpreter.
  std::optional<PythonRuntime> python;
  // The process is about to end, so the last model and its hosts are never destroyed.
  bool exits_afterwards = false;
  bool shows_progress = true;
  Workspace* workspace = nullptr;  // Shared by all its compiles, if set.
  // In a daemon's child: where the binary that called would look for modules. In place of a
  // hand-over, NeedsPython then passes through.
  std::optional<std::vector<std::filesystem::path>> callers_path{};
  ScratchCopy* scratch = nullptr;  // The copy in which its compiles run, if set.

  // What takes the place of a folder on Python's path.
  [[nodiscard]] std::filesystem::path import_folder(const std::filesystem::path& folder) const;
  // With the paths of the originals in place of those of the scratch copy.
  [[nodiscard]] std::string as_shown(std::string_view text) const;

  // Where this process looks for modules.
  [[nodiscard]] PythonEnvironment python_environment() const;
  // An interpreter that has floe-inmanta. Otherwise it throws a CommandError that starts with
  // `need`.
  [[nodiscard]] std::filesystem::path require_interpreter(const std::string& need) const;
};

}  // namespace floe
