#pragma once

#include <pybind11/pybind11.h>

#include <memory>
#include <optional>
#include <string>

#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin_host.h"
#include "python/extension/session.h"

namespace floe::python {

// Offers the plugins of a floe_inmanta.host.Host to one compile, and passes each step on to it.
class PythonHost : public PluginHost {
 public:
  // Both must outlive it. It holds no reference, because `host` may own it.
  PythonHost(py::handle host, const Compilation& compilation,
             std::optional<std::string> environment);

  void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) override;
  void bind(const Schema& schema, Diagnostics& diagnostics) override;
  void begin_attempt() override;
  void finish(Diagnostics& diagnostics) override;

 protected:
  [[nodiscard]] Session& session() const { return session_; }

 private:
  template <typename... Arguments>
  py::object step(const char* name, Diagnostics& diagnostics, const Arguments&... arguments);

  py::handle host_;
  Session& session_;
  std::unique_ptr<PluginHost>
      native_std_;  // Declines the calls that Python might answer otherwise.
};

}  // namespace floe::python
