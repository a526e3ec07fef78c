#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "compiler/plugins/plugin_host.h"

namespace floe {

struct StdOptions {
  // Where the plugins of an installed `std` can run too, a native one declines any error, and any
  // input on which the two are not certain to agree.
  enum class Python : uint8_t { kAbsent, kInstalled, kRunning };

  std::optional<std::string> environment;  // What `std::environment()` gives.
  Python python = Python::kAbsent;
  // If it is set, it gives what to read in the place of a path that may leave its `files/` folder.
  std::function<std::filesystem::path(const std::filesystem::path&)> redirect{};
};

// The plugins of `std`, natively, if the project's `std` is built in or known.
std::unique_ptr<PluginHost> make_std_host(StdOptions options);

}  // namespace floe
