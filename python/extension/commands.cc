#include "python/extension/commands.h"

#include <pybind11/stl.h>

#include <memory>
#include <utility>

#include "compiler/check/check_command.h"
#include "compiler/diff/check_order_command.h"
#include "compiler/diff/diff_side.h"
#include "compiler/flags/arguments.h"
#include "compiler/report/compile_command.h"
#include "compiler/system/exit_status.h"
#include "compiler/why/why_command.h"
#include "python/extension/compiles.h"
#include "python/extension/python_host.h"
#include "python/extension/session.h"

namespace floe::python {
namespace {

using Words = std::vector<std::string>;

// The host of a compile that the command line owns. It keeps the Python side alive.
class CommandHost final : public PythonHost {
 public:
  CommandHost(py::object host, Compilation& compilation)
      : PythonHost(host, compilation), host_(std::move(host)) {}
  ~CommandHost() override { session().detach(); }

 private:
  py::object host_;
};

PythonRuntime runtime_for_command(const Words& python_path, const py::function& make_host) {
  PythonRuntime runtime = runtime_on(python_path);
  runtime.interpreter = py::module_::import("os")
                            .attr("fsencode")(py::module_::import("sys").attr("executable"))
                            .cast<std::string>();
  runtime.make_host = [&](Compilation& compilation, const RunOptions& options) {
    return std::make_unique<CommandHost>(make_host(RunOptions(options)), compilation);
  };
  runtime.enter_scratch_copy = [](const std::filesystem::path& folder) {
    py::module_::import("floe_inmanta.scratch").attr("enter")(py::bytes(folder.native()));
  };
  return runtime;
}

}  // namespace

int run_command(const Words& arguments, const Words& python_path, Workspace& workspace,
                const py::function& make_host, const py::function& run_export) {
  const Process process{.python = runtime_for_command(python_path, make_host),
                        .exits_afterwards = true,
                        .workspace = &workspace};
  return parse_and_run(arguments, [&](const Invocation& call) {
    const RunOptions& options = call.options;
    if (call.as<CompileOptions>() != nullptr) return compile_command(options, process);
    if (const auto* own = call.as<ExportOptions>()) {
      return run_export(RunOptions(options), as_bytes(own->core_arguments)).cast<int>();
    }
    if (const auto* own = call.as<CheckOptions>()) return check_command(*own, options, process);
    if (const auto* own = call.as<WhyOptions>()) return why_command(*own, options, process);
    if (const auto* own = call.as<CheckOrderOptions>()) {
      return check_order_command(*own, options, process);
    }
    if (const auto* own = call.as<DiffSideOptions>()) {
      return diff_side_command(own->scratch, options, process);
    }
    throw WrongCall("this command does not run in Python", "run it with the `floe` command");
  });
}

std::optional<int> run_natively(const Words& arguments, const Words& python_path,
                                Workspace& workspace) try {
  Process process{.python = std::nullopt, .exits_afterwards = true, .workspace = &workspace};
  process.callers_path.emplace(python_path.begin(), python_path.end());
  return parse_and_run(arguments, [&](const Invocation& call) {
    if (call.as<CompileOptions>() == nullptr) throw NeedsPython{};
    return compile_command(call.options, process);
  });
} catch (const NeedsPython&) {
  return std::nullopt;
}

}  // namespace floe::python
