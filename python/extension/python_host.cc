#include "python/extension/python_host.h"

#include <absl/cleanup/cleanup.h>

#include <string>

#include "python/extension/descriptions.h"
#include "python/extension/python_plugin.h"
#include "python/extension/reports.h"

namespace floe::python {

PythonHost::PythonHost(py::handle host, Compilation& compilation)
    : host_(host), session_(host.attr("session").cast<Session&>()) {
  session_.attach(compilation);
}

template <typename... Arguments>
py::object PythonHost::step(const char* name, Diagnostics& diagnostics,
                            const Arguments&... arguments) {
  session_.report_to(&diagnostics);
  const absl::Cleanup stop = [this] { session_.report_to(nullptr); };
  return host_.attr(name)(arguments...);
}

void PythonHost::load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) {
  const py::list callers = step("load", diagnostics, describe_project(project));
  for (const py::handle caller : callers) {  // The host keeps them alive.
    Providers& providers = plugins[to_utf8(caller.attr("name"))];
    if (!caller.attr("is_as_installed").cast<bool>()) {
      providers.clear();
    }
    providers.push_back(make_python_plugin(session_, caller));
  }
}

void PythonHost::bind(Diagnostics& diagnostics) { step("bind", diagnostics); }

void PythonHost::begin_attempt(Attempt& attempt) {
  session_.begin_attempt(attempt);
  host_.attr("begin_attempt")();
}

std::vector<Note> PythonHost::lasting_effects() {
  return to_notes(host_.attr("lasting_effects")(), session_.compilation());
}

void PythonHost::finish(Transcript& /*output*/, Diagnostics& diagnostics) {
  step("finish", diagnostics, diagnostics.has_errors());
}

std::optional<std::string> PythonHost::resource_id(const Entity& type, Instance& instance) {
  const py::object id =
      py::module_::import("floe_inmanta.export.ids")
          .attr("find")(type.name, session_.bridge().to_python(Value::of(&instance)));
  return id.is_none() ? std::nullopt : std::optional(to_utf8(id));
}

}  // namespace floe::python
