#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/process.h"
#include "compiler/driver/run.h"
#include "compiler/driver/run_options.h"
#include "compiler/driver/workspace.h"
#include "python/extension/objects.h"

// The compiles that inmanta-core asks for. Paths come as bytes.
namespace floe::python {

// This interpreter, still without a way to make hosts.
PythonRuntime runtime_on(const std::vector<std::string>& python_path);

// The flags of FLOE_FLAGS, and then `more`.
RunOptions options_from_variable(const std::string& more);

// Sets the options to the project that inmanta-core has opened.
void set_project(RunOptions& options, const std::string& path, const std::string& main_file,
                 bool imports_std);

// Only parses. Gives the project's description or None, and the diagnostics.
py::tuple load(const RunOptions& options, const std::vector<std::string>& python_path,
               Workspace& workspace);

// A compile that inmanta-core asks for. Its model lives as long as it does.
class CoreCompile {
 public:
  // It holds no reference to `host`, which owns it.
  CoreCompile(py::handle host, RunOptions options, const std::vector<std::string>& python_path,
              Workspace& workspace);

  // Returns the diagnostics.
  py::list run();
  [[nodiscard]] py::list symptoms() const;
  [[nodiscard]] uint64_t restarts() const;

 private:
  [[nodiscard]] py::list describe(const std::vector<Diagnostic>& diagnostics) const;

  py::handle host_;
  RunOptions options_;
  Process process_;
  Run run_{options_, process_};
};

}  // namespace floe::python
