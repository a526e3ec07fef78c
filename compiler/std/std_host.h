#pragma once

#include <memory>
#include <optional>
#include <string>

#include "compiler/plugins/plugin_host.h"

namespace floe {

struct StdOptions {
  std::optional<std::string> environment;  // What `std::environment()` gives.
};

// The plugins of `std`, natively.
std::unique_ptr<PluginHost> make_std_host(StdOptions options);

}  // namespace floe
