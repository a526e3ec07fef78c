// The module floe_inmanta._native. Its Python signatures are in floe_inmanta/_native.pyi.

#include <absl/strings/match.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "compiler/cli/arguments.h"
#include "compiler/cli/command_line.h"
#include "compiler/cli/stack.h"
#include "compiler/std/std_host.h"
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

Inheritance installed_inheritance() {
  const py::object by_ancestry =
      py::module_::import("floe_inmanta.releases").attr("inherits_by_ancestry");
  return by_ancestry().cast<bool>() ? Inheritance::kAncestry : Inheritance::kFirstParent;
}

// The flags of `floe compile` that mean something to a compile that Python runs.
CompilationOptions parse_flags(std::vector<std::string> flags) {
  for (size_t i = 0; i < flags.size(); i += absl::StrContains(flags[i], '=') ? 1 : 2) {
    if (!flags[i].starts_with("--max-") && !flags[i].starts_with("--shuffle")) {
      throw py::value_error("unexpected argument `" + flags[i] + "`");
    }
  }
  flags.insert(flags.begin(), "compile");
  const std::variant<Options, Reply> parsed = parse_arguments(flags);
  if (const auto* reply = std::get_if<Reply>(&parsed)) {
    throw py::value_error(reply->text);
  }
  CompilationOptions options = std::get<Options>(parsed).compilation;
  options.limits.nesting = reserve_stack(options.limits.nesting);
  return options;
}

// A compile that Python runs and owns. Its model lives as long as it does.
class OwnedCompilation {
 public:
  OwnedCompilation(py::handle host, std::optional<std::string> environment)
      : std_host_(make_std_host({.environment = environment})),
        python_host_(host, compilation_, std::move(environment)) {}

  // Returns the diagnostics.
  py::list run(const std::string& path, const std::string& main_file,
               const std::vector<std::string>& python_path, std::vector<std::string> flags) {
    CompilationOptions options = parse_flags(std::move(flags));
    options.project.path = path;
    options.project.main_file = main_file;
    options.project.python_path.assign(python_path.begin(), python_path.end());
    options.hosts = {std_host_.get(), &python_host_};
    options.runs_python = true;
    options.inheritance = installed_inheritance();
    options.on_progress = [](const Progress& /*progress*/) { check_signals(); };
    compilation_.run(options);

    py::list diagnostics;
    for (const Diagnostic& diagnostic : compilation_.diagnostics().all()) {
      diagnostics.append(describe_diagnostic(diagnostic, compilation_.sources()));
    }
    return diagnostics;
  }

  [[nodiscard]] py::str output() const { return to_text(compilation_.output()); }

 private:
  std::unique_ptr<PluginHost> std_host_;
  Compilation compilation_;
  PythonHost python_host_;
};

// The host of a compile that the command line owns. It keeps the Python side alive.
class CommandHost final : public PythonHost {
 public:
  CommandHost(py::object host, const Compilation& compilation, const HostSettings& settings)
      : PythonHost(host, compilation, settings.environment), host_(std::move(host)) {}
  ~CommandHost() override { session().detach(); }

 private:
  py::object host_;
};

int run_command(const std::vector<std::string>& arguments,
                const std::vector<std::string>& python_path, const py::function& make_host) {
  PythonRuntime runtime;
  runtime.python_path.assign(python_path.begin(), python_path.end());
  runtime.make_host = [&](const Compilation& compilation, const HostSettings& settings) {
    return std::make_unique<CommandHost>(make_host(settings.environment, settings.verbosity,
                                                   settings.extended_errors, settings.server),
                                         compilation, settings);
  };
  runtime.poll = check_signals;
  return run_command_line(arguments, {.python = std::move(runtime), .exits_afterwards = true});
}

void report_error(Session& session, Fault fault, const py::str& message, const py::list& notes,
                  const py::str& help, std::pair<uint32_t, uint32_t> span) {
  Diagnostic error =
      Diagnostic::error(fault, {.begin = span.first, .end = span.second}, to_utf8(message));
  for (const py::handle note : notes) {
    error.with_note(to_utf8(note));
  }
  session.report(error.with_help(to_utf8(help)));
}

void report_warning(Session& session, const py::str& message) {
  session.report(Diagnostic::warning(Fault::kPlugin, {}, to_utf8(message)));
}

void define(py::module_& module) {
  py::register_local_exception<Abandoned>(module, "Abandoned", PyExc_BaseException);
  py::enum_<Fault>(module, "Fault")
      .value("PROJECT", Fault::kProject)
      .value("PLUGIN", Fault::kPlugin)
      .value("PLUGIN_EXCEPTION", Fault::kPluginException);
  const py::class_<Pending> pending(module, "Pending");
  py::class_<Session>(module, "Session", py::dynamic_attr())
      .def(py::init<py::handle>())
      .def("read", &Session::read)
      .def("lookup", &Session::lookup)
      .def("read_global", &Session::global)
      .def("global_names", &Session::global_names)
      .def("instances", &Session::instances)
      .def("defaults", &Session::defaults)
      .def("origin", &Session::origin)
      .def("ordered_reads", &Session::ordered_reads)
      .def("caller", &Session::caller)
      .def("wait_for", &Session::wait_for)
      .def("pause_for", &Session::pause_for)
      .def("mismatch", &Session::mismatch)
      .def("construct", &Session::construct)
      .def("print", &Session::print)
      .def("report_error", &report_error)
      .def("report_warning", &report_warning);
  py::class_<OwnedCompilation>(module, "Compilation")
      .def(py::init<py::handle, std::optional<std::string>>())
      .def("run", &OwnedCompilation::run)
      .def("output", &OwnedCompilation::output);
  module.def("check_flags", [](std::vector<std::string> flags) { parse_flags(std::move(flags)); });
  module.def("run_command", &run_command);
}

}  // namespace
}  // namespace floe::python

PYBIND11_MODULE(_native, module) { floe::python::define(module); }
