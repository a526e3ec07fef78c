// The module floe_inmanta._native. Its Python signatures are in floe_inmanta/_native.pyi.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <string>
#include <vector>

#include "compiler/driver/secrets.h"
#include "compiler/project/dialect.h"
#include "compiler/project/python_environment.h"
#include "compiler/system/descriptor.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"
#include "model/secrets.h"
#include "python/extension/audit.h"
#include "python/extension/catalogue.h"
#include "python/extension/commands.h"
#include "python/extension/compiles.h"
#include "python/extension/daemon.h"
#include "python/extension/descriptions.h"
#include "python/extension/huge_pages.h"
#include "python/extension/reports.h"
#include "python/extension/scratch.h"
#include "python/extension/session.h"
#include "python/extension/shortcuts/bindings.h"
#include "python/extension/shutdown.h"

namespace floe::python {
namespace {

using Words = std::vector<std::string>;

void define_values(py::module_& module) {
  py::register_local_exception<Abandoned>(module, "Abandoned", PyExc_BaseException);
  const py::class_<Pending> pending(module, "Pending");
  const py::class_<ScopeHandle> scope(module, "ScopeHandle");
  module.def("set_value_classes", [](py::handle null, py::handle unknown, py::handle instance) {
    ValueClasses::get() = {null.inc_ref(),
                           unknown.inc_ref(),
                           instance.inc_ref(),
                           {instance, "type"},
                           {instance, "dataclass_self"},
                           {instance, "_id"},
                           {instance, "_capsule"}};
  });
  py::class_<Secrets>(module, "Secrets")
      .def(py::init<>())
      .def("add", [](Secrets& secrets, const py::str& text) { secrets.add(to_utf8(text)); })
      .def("add_environment", &add_whole_environment)
      .def("occur_in", &Secrets::occur_in)
      .def("mask", [](const Secrets& secrets, const py::str& text) {
        return message_text(secrets.mask(to_utf8(text)));
      });
  module.def("is_secret_name", [](const py::str& name) { return is_secret_name(to_utf8(name)); });
  py::class_<Session>(module, "Session", py::dynamic_attr())
      .def(py::init<py::handle>())
      .def("is_in_call", &Session::is_in_call)
      .def("read", &Session::read)
      .def("scope", &Session::scope)
      .def("lookup", &Session::lookup)
      .def("owner_of", &Session::owner_of)
      .def("read_global", &Session::global)
      .def("instances", &Session::instances)
      .def("origin", &Session::origin)
      .def("text_of", &Session::text_of)
      .def("caller", &Session::caller)
      .def("wait_for", &Session::wait_for)
      .def("pause_for", &Session::pause_for)
      .def("satisfies", &Session::satisfies)
      .def("construct", &Session::construct)
      .def("mark_as_reference", &Session::mark_as_reference)
      .def("expect_change",
           [](Session& session, py::handle object) { session.bridge().expect_change(object); })
      .def("find_secrets",
           [](Session& session) {
             Secrets secrets = find_secrets(session.compilation());
             add_whole_environment(secrets);
             return secrets;
           })
      .def("report_error", &report_error)
      .def("report_warning", &report_warning)
      .def("defer_output",
           [](Session& session, std::string_view bytes) {
             session.compilation().transcript().append(bytes);
           })
      .def("take_output",
           [](Session& session) { return py::bytes(session.compilation().transcript().take()); })
      .def("forget_shown",
           [](Session& session) { session.compilation().transcript().forget_shown(); });
  module.def("listen_to_audit", &listen_to_audit);
  module.def("own_bytes_written", &own_bytes_written);
}

void define_types(py::module_& module) {
  py::class_<Catalogue>(module, "Catalogue")
      .def(py::init<Session&>())
      .def("has_namespace", &Catalogue::has_namespace)
      .def("children", &Catalogue::children)
      .def("describe_namespace", &Catalogue::describe_namespace)
      .def("type_names", &Catalogue::type_names)
      .def("find_type", &Catalogue::find_type)
      .def("describe_typedef", &Catalogue::describe_typedef)
      .def("describe_implementation", &Catalogue::describe_implementation)
      .def("describe_entity", &Catalogue::describe_entity)
      .def("describe_relation", &Catalogue::describe_relation)
      .def("attributes", &Catalogue::attributes)
      .def("indexes", &Catalogue::indexes)
      .def("subtypes", &Catalogue::subtypes)
      .def("implementations", &Catalogue::implementations)
      .def("implements", &Catalogue::implements)
      .def("assigned_at", &Catalogue::assigned_at)
      .def("written_at", &Catalogue::written_at)
      .def("dataclasses", &Catalogue::dataclasses)
      .def("ordered_reads", &Catalogue::ordered_reads);
}

void define_process(py::module_& module) {
  module.def("use_huge_pages", &use_huge_pages);
  module.def("with_finalizers", &with_finalizers);
  module.def("finalize", [](py::handle object) { PyObject_CallFinalizer(object.ptr()); });
  module.def("exit_process", &exit_process);
}

void define_options(py::module_& module) {
  py::class_<RunOptions>(module, "Options")
      .def(py::init(&options_from_variable))
      .def("set_project", &set_project)
      .def_property_readonly("verbosity",
                             [](const RunOptions& options) { return options.settings.verbosity; })
      .def_property_readonly("server",
                             [](const RunOptions& options) { return options.settings.server; })
      .def_property_readonly("warnings",
                             [](const RunOptions& options) {
                               return std::array{
                                   "warn", "ignore",
                                   "error"}[static_cast<size_t>(options.settings.warnings)];
                             })
      .def_property_readonly(
          "prints_to_stderr",
          [](const RunOptions& options) { return is_standard_output_taken(options.outputs); })
      .def_property(
          "shows_all", [](const RunOptions& options) { return options.settings.extended_errors; },
          [](RunOptions& options, bool all) { options.settings.extended_errors = all; })
      .def_property(
          "environment", [](const RunOptions& options) { return options.settings.environment; },
          [](RunOptions& options, std::optional<std::string> id) {
            options.settings.environment = std::move(id);
          })
      .def("write_compile_data_to", [](RunOptions& options, std::string path) {
        options.outputs.compile_data = std::move(path);
      });
}

void define_compiles(py::module_& module) {
  module.attr("VERSION") = kVersion;
  py::register_local_exception<CommandError>(module, "CommandError", PyExc_OSError);
  py::class_<Workspace>(module, "Workspace")
      .def(py::init<>())
      .def_property_readonly("parses", &Workspace::parses)
      .def_property_readonly("plans", &Workspace::plans);
  py::class_<CoreCompile>(module, "Compile")
      .def(py::init<py::handle, RunOptions, const Words&, Workspace&>())
      .def("run", &CoreCompile::run)
      .def("symptoms", &CoreCompile::symptoms)
      .def("restarts", &CoreCompile::restarts);
  module.def("run_command", &run_command);
  module.def("run_natively", &run_natively);
  module.def("load", &load);
  module.def("search_path_for", [](const Words& sys_path) {
    const std::vector<std::filesystem::path> path =
        search_path_for({sys_path.begin(), sys_path.end()});
    return as_bytes({path.begin(), path.end()});
  });
  module.def("unsupported_release", [](const Words& python_path) {
    return std::string(
        check_release(std::vector<std::filesystem::path>(python_path.begin(), python_path.end()))
            .message());
  });
  module.def(
      "replace_file",
      [](const std::string& path, std::string_view bytes, bool holds_secret, bool is_durable) {
        OutputFile file(path == "-" ? "./-" : path, {holds_secret, is_durable});
        file.sink()(bytes);
        file.commit();
      },
      py::arg("path"), py::arg("content"), py::pos_only(), py::kw_only(),
      py::arg("holds_secret") = false, py::arg("is_durable") = false);
}

}  // namespace
}  // namespace floe::python

PYBIND11_MODULE(_native, module) {
  floe::python::define_values(module);
  floe::python::define_types(module);
  floe::python::define_process(module);
  floe::python::define_options(module);
  floe::python::define_compiles(module);
  floe::python::define_daemon(module);
  floe::python::define_scratch_copy(module);
  floe::python::define_shortcuts(module);
}
