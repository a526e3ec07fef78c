#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/cli/command_line.h"
#include "compiler/cli/options.h"
#include "compiler/cli/run.h"
#include "compiler/driver/workspace.h"
#include "python/extension/objects.h"

// The ways in which Python starts a compile. Paths come as bytes.
namespace floe::python {

// Runs `floe ARGUMENTS...`. `make_host(options)` gives a floe_inmanta.host.Host for each compile,
// and `run_export(options)` exports.
int run_command(const std::vector<std::string>& arguments,
                const std::vector<std::string>& python_path, Workspace& workspace,
                const py::function& make_host, const py::function& run_export);

// Those of FLOE_FLAGS, and then `more`.
Options options_from_variable(const std::string& more);

// Sets the options to the project that inmanta-core has opened.
void aim(Options& options, const std::string& path, const std::string& main_file, bool imports_std);

// Only parses. Gives the project's description or None, and the diagnostics.
py::tuple load(const Options& options, const std::vector<std::string>& python_path,
               Workspace& workspace);

// A compile that inmanta-core asks for. Its model lives as long as it does.
class CoreCompile {
 public:
  // It holds no reference to `host`, which owns it.
  CoreCompile(py::handle host, Options options, const std::vector<std::string>& python_path,
              Workspace& workspace);

  // Returns the diagnostics.
  py::list run();
  [[nodiscard]] py::list symptoms() const;
  [[nodiscard]] uint64_t restarts() const;

 private:
  [[nodiscard]] py::list describe(const std::vector<Diagnostic>& diagnostics) const;

  py::handle host_;
  Options options_;
  Process process_;
  Run run_{options_, process_};
};

}  // namespace floe::python
