#pragma once

#include <map>
#include <memory>
#include <string>

#include "compiler/api/plugin.h"
#include "compiler/plugins/plugin_host.h"

namespace floe::compiler {

// Serves the embedding program's plugins, which must live until the compile ends.
std::unique_ptr<PluginHost> make_embedded_host(const std::map<std::string, Plugin>& plugins);

}  // namespace floe::compiler
