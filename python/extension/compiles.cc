#include "python/extension/compiles.h"

#include <utility>
#include <variant>

#include "compiler/diagnostics/masking.h"
#include "compiler/driver/stack.h"
#include "compiler/flags/arguments.h"
#include "compiler/report/compile_command.h"
#include "compiler/scratch_copy/scratch_copy.h"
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

}  // namespace

PythonRuntime runtime_on(const std::vector<std::string>& python_path) {
  PythonRuntime runtime;
  runtime.python_path.assign(python_path.begin(), python_path.end());
  runtime.poll = check_signals;
  return runtime;
}

RunOptions options_from_variable(const std::string& more) {
  std::variant<RunOptions, Reply> parsed = parse_flags_variable(more);
  if (const auto* reply = std::get_if<Reply>(&parsed)) {
    throw py::value_error(reply->text);
  }
  Limits& limits = std::get<RunOptions>(parsed).compilation.limits;
  limits.nesting = reserve_stack(limits.nesting);
  return std::get<RunOptions>(std::move(parsed));
}

void set_project(RunOptions& options, const std::string& path, const std::string& main_file,
                 bool imports_std) {
  options.compilation.project.imports_std = imports_std;
  options.compilation.project.path = path;
  options.compilation.project.main_file = main_file;
  options.compilation.project.works_here = true;
}

py::tuple load(const RunOptions& options, const std::vector<std::string>& python_path,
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

CoreCompile::CoreCompile(py::handle host, RunOptions options,
                         const std::vector<std::string>& python_path, Workspace& workspace)
    : host_(host),
      options_(std::move(options)),
      process_{
          .python = runtime_on(python_path), .shows_progress = false, .workspace = &workspace} {
  process_.scratch =
      py::module_::import("floe_inmanta.environment").attr("scratch_copy").cast<ScratchCopy*>();
  process_.python->make_host = [host](Compilation& compilation, const RunOptions& /*options*/) {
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
