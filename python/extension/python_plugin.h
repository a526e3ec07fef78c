#pragma once

#include <memory>

#include "compiler/plugins/plugin.h"
#include "python/extension/objects.h"
#include "python/extension/session.h"

namespace floe::python {

// `caller` is a floe_inmanta.core.plugin_call.PluginCaller. Both must outlive the result.
std::unique_ptr<Plugin> make_python_plugin(Session& session, py::handle caller);

}  // namespace floe::python
