#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/plugins/plugin_host.h"

namespace floe {

struct StdOptions {
  std::optional<std::string> environment;  // What `std::environment()` gives.
  // For a host that can call the Python plugin instead: a call throws PythonRequired, having had no
  // effect, on any error and for any input on which the two are not certain to agree.
  bool defers_to_python = false;
};

// The plugins of `std`, natively.
std::unique_ptr<PluginHost> make_std_host(StdOptions options);

// The full names of the plugins that, with `defers_to_python`, do just what those of std 8.7 do.
std::vector<std::string> exact_std_plugins();

}  // namespace floe
