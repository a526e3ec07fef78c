#pragma once

#include <absl/status/status.h>

#include "compiler/daemon/address.h"
#include "compiler/daemon/channel.h"

namespace floe::daemon {

enum class Life : uint8_t { kOwn, kAsLongAsThisProcess };

// Runs `command` in a session of its own, with only the start settings and no descriptor of this
// process. Waits until it closes standard error, as a daemon does once it is ready. What it wrote
// there is the error.
absl::Status spawn(const Words& command, Life life);

// Ends the daemon, whatever its release or state. Compiles that have begun go on.
void stop(const Address& address);

}  // namespace floe::daemon
