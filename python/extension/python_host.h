#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin_host.h"
#include "python/extension/objects.h"
#include "python/extension/session.h"

namespace floe::python {

// Offers the plugins of a floe_inmanta.host.Host to one compile, and passes each step on to it.
class PythonHost : public PluginHost {
 public:
  // Both must outlive it. It holds no reference, because `host` may own it.
  PythonHost(py::handle host, Compilation& compilation);

  void load(const Project& project, Plugins& plugins, Diagnostics& diagnostics) override;
  void bind(Diagnostics& diagnostics) override;
  void begin_attempt(Attempt& attempt) override;
  std::vector<Note> lasting_effects() override;
  void finish(Transcript& output, Diagnostics& diagnostics) override;
  std::optional<std::string> resource_id(const Entity& type, Instance& instance) override;

 protected:
  [[nodiscard]] Session& session() const { return session_; }

 private:
  template <typename... Arguments>
  py::object step(const char* name, Diagnostics& diagnostics, const Arguments&... arguments);

  py::handle host_;
  Session& session_;
};

}  // namespace floe::python
