#pragma once

// The command line's side of the daemon.

#include <filesystem>
#include <optional>

#include "compiler/cli/options.h"
#include "compiler/daemon/caller.h"
#include "compiler/daemon/lifecycle.h"

namespace floe {

// Has the project's daemon run `compile` or `export`, and then ends this process as that run has
// ended. It starts the daemon if FLOE_DAEMON asks for that. If it returns, nothing has happened.
void try_warm(const Options& options, const daemon::Words& arguments);
// The same for a command of inmanta-core, whose interpreter has that path.
void try_warm(const Options& options, const std::filesystem::path& interpreter,
              const daemon::Job& job);

// Starts one that ends with this process, unless there is one, or FLOE_DAEMON forbids it.
void keep_warm(const Options& options);

int daemon_command(const Options& options);

}  // namespace floe
