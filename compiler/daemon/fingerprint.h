#pragma once

// What a child cannot take over from its caller, so that the daemon must have started with it.

#include <filesystem>
#include <string>
#include <string_view>

#include "compiler/daemon/channel.h"

namespace floe::daemon {

// The entries of this process's first environment that an interpreter or a library reads at its
// start. A daemon has no others, and so none of its starter's secrets.
Words start_settings();

// Covers the start settings, the groups and namespaces of this process, and the arguments.
std::string fingerprint(std::string_view version, const std::filesystem::path& interpreter);

}  // namespace floe::daemon
