#include "python/extension/python_host.h"

#include <absl/cleanup/cleanup.h>

#include <memory>
#include <string>
#include <utility>

#include "compiler/std/std_host.h"
#include "python/extension/descriptions.h"

namespace floe::python {
namespace {

class PythonPlugin final : public Plugin {
 public:
  // `native`, if there is one, gets each call first and may decline it.
  PythonPlugin(Session& session, py::handle function, std::unique_ptr<Plugin> native)
      : session_(session), function_(function), native_(std::move(native)) {}

  Value call(PluginCall& call) override {
    if (native_) {
      try {
        return native_->call(call);
      } catch (const PythonRequired&) {
        return session_.call(function_, call);
      }
    }
    return session_.call(function_, call);
  }

 private:
  Session& session_;
  py::handle function_;
  std::unique_ptr<Plugin> native_;
};

// A plugin of the built-in `std`, which has no Python one to fall back on.
class BuiltInPlugin final : public Plugin {
 public:
  explicit BuiltInPlugin(std::unique_ptr<Plugin> native) : native_(std::move(native)) {}

  Value call(PluginCall& call) override {
    try {
      return native_->call(call);
    } catch (const PythonRequired& required) {
      return call.fail(
          Diagnostic::error(Fault::kProject, {}, required.reason + ", but `std` is not installed")
              .with_help("run `pip install inmanta-module-std`"));
    }
  }

 private:
  std::unique_ptr<Plugin> native_;
};

}  // namespace

PythonHost::PythonHost(py::handle host, const Compilation& compilation,
                       std::optional<std::string> environment)
    : host_(host),
      session_(host.attr("session").cast<Session&>()),
      native_std_(
          make_std_host({.environment = std::move(environment), .defers_to_python = true})) {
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
  const py::object description = describe_project(project, session_.compilation().sources());
  const py::list functions = step("load", diagnostics, description);  // The host keeps them alive.
  if (py::bool_(description.attr("built_in_modules"))) {
    for (auto& [name, plugin] : plugins) {
      plugin = std::make_unique<BuiltInPlugin>(std::move(plugin));
    }
  }

  Plugins exact;
  if (py::bool_(host_.attr("has_known_std"))) {
    Plugins all;
    native_std_->load(project, all, diagnostics);
    for (const std::string& name : exact_std_plugins()) {
      exact.insert(all.extract(name));
    }
  }
  for (const py::handle function : functions) {
    const std::string name = to_utf8(function.attr("name"));
    plugins[name] = std::make_unique<PythonPlugin>(session_, function, std::move(exact[name]));
  }
}

void PythonHost::bind(const Schema& /*schema*/, Diagnostics& diagnostics) {
  step("bind", diagnostics, describe_schema(session_.compilation()));
}

void PythonHost::begin_attempt() {
  native_std_->begin_attempt();
  session_.begin_attempt();
  host_.attr("begin_attempt")();
}

void PythonHost::finish(Diagnostics& diagnostics) {
  native_std_->finish(diagnostics);
  step("finish", diagnostics, diagnostics.has_errors());
}

}  // namespace floe::python
