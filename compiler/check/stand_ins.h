#pragma once

#include <memory>

#include "compiler/driver/compilation.h"
#include "compiler/plugins/plugin_host.h"

namespace floe {

// Offers each plugin that the model calls and that its module's Python code has a name for, without
// running that code. None can be called. `compilation` is the one that gets the host.
std::unique_ptr<PluginHost> make_stand_in_host(const Compilation& compilation);

}  // namespace floe
