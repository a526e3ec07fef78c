#include "python/extension/compiles.h"

#include <utility>
#include <variant>

#include "compiler/cli/arguments.h"
#include "compiler/cli/compile_command.h"
#include "compiler/cli/stack.h"
#include "compiler/diagnostics/masking.h"
#include "compiler/diff/scratch_copy.h"
#include "python/extension/descriptions.h"
#include "python/extension/python_host.h"
#include "python/extension/session.h"

namespace floe::python {
namespace {

void check_signals() {
  if (PyErr_CheckSignals() != 0) {
    throw py::error_already_set();
  }
}

PythonRuntime runtime_on(const std::vector<std::string>& python_path) {
  PythonRuntime runtime;
  runtime.python_path.assign(python_path.begin(), python_path.end());
  runtime.poll = check_signals;
  return runtime;
}

// The host of a compile that the command line owns. It keeps the Python side alive.
class CommandHost final : public PythonHost {
 public:
  CommandHost(py::object host, Compilation& compilation)
      : PythonHost(host, compilation), host_(std::move(host)) {}
  ~CommandHost() override { session().detach(); }

 private:
  py::object host_;
};

}  // namespace

int run_command(const std::vector<std::string>& arguments,
                const std::vector<std::string>& python_path, Workspace& workspace,
                const py::function& make_host, const py::function& run_export) {
  PythonRuntime runtime = runtime_on(python_path);
  runtime.interpreter = py::module_::import("os")
                            .attr("fsencode")(py::module_::import("sys").attr("executable"))
                            .cast<std::string>();
  runtime.make_host = [&](Compilation& compilation, const Options& options) {
    return std::make_unique<CommandHost>(make_host(Options(options)), compilation);
  };
  runtime.run_export = [&](const Options& options) {
    return run_export(Options(options)).cast<int>();
  };
  runtime.enter_scratch_copy = [](const std::filesystem::path& folder) {
    py::module_::import("floe_inmanta.scratch").attr("enter")(py::bytes(folder.native()));
  };
  return run_command_line(
      arguments, {.python = std::move(runtime), .exits_afterwards = true, .workspace = &workspace});
}

Options options_from_variable(const std::string& more) {
  std::variant<Options, Reply> parsed = parse_flags_variable(more);
  if (const auto* reply = std::get_if<Reply>(&parsed)) {
    throw py::value_error(reply->text);
  }
  Limits& limits = std::get<Options>(parsed).compilation.limits;
  limits.nesting = reserve_stack(limits.nesting);
  return std::get<Options>(std::move(parsed));
}

void aim(Options& options, const std::string& path, const std::string& main_file,
         bool imports_std) {
  options.compilation.project.imports_std = imports_std;
  options.compilation.project.path = path;
  options.compilation.project.main_file = main_file;
  options.compilation.project.works_here = true;
}

py::tuple load(const Options& options, const std::vector<std::string>& python_path,
               Workspace& workspace) {
  ProjectRequest request = options.compilation.project;
  request.python_path.assign(python_path.begin(), python_path.end());
  SourceMap sources;
  Diagnostics diagnostics;
  const std::shared_ptr<const Project> project =
      workspace.load(request, options.compilation.limits, sources, diagnostics);
  Secrets secrets;
  add_secret_literals(diagnostics.all(), sources, secrets);
  py::list described;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    described.append(describe_diagnostic(diagnostic, sources, secrets, nullptr));
  }
  return py::make_tuple(project ? describe_project(*project) : py::none(), described);
}

CoreCompile::CoreCompile(py::handle host, Options options,
                         const std::vector<std::string>& python_path, Workspace& workspace)
    : host_(host),
      options_(std::move(options)),
      process_{
          .python = runtime_on(python_path), .shows_progress = false, .workspace = &workspace} {
  process_.scratch =
      py::module_::import("floe_inmanta.environment").attr("scratch_copy").cast<ScratchCopy*>();
  process_.python->make_host = [host](Compilation& compilation, const Options& /*options*/) {
    return std::make_unique<PythonHost>(host, compilation);
  };
}

py::list CoreCompile::run() {
  compile_for_core(run_, options_);
  return describe(run_.diagnostics());
}

py::list CoreCompile::symptoms() const { return describe(run_.compilation().symptoms()); }

uint64_t CoreCompile::restarts() const { return run_.compilation().stats().scheduler.restarts; }

py::list CoreCompile::describe(const std::vector<Diagnostic>& diagnostics) const {
  ValueBridge& bridge = host_.attr("session").cast<Session&>().bridge();
  py::list described;
  for (const Diagnostic& diagnostic : diagnostics) {
    described.append(
        describe_diagnostic(diagnostic, run_.compilation().sources(), run_.secrets(), &bridge));
  }
  return described;
}

}  // namespace floe::python
