#pragma once

// The command line's side of the daemon.

#include <filesystem>
#include <optional>

#include "compiler/daemon/caller.h"
#include "compiler/daemon/daemon_options.h"
#include "compiler/daemon/lifecycle.h"
#include "compiler/project/project.h"

namespace floe {

// Has the project's daemon run `compile` or `export`, and then ends this process as that run has
// ended. It starts the daemon if FLOE_DAEMON asks for that. If it returns, nothing has happened.
void try_warm(const ProjectRequest& project, const daemon::Words& arguments);
// The same for a command of inmanta-core, whose interpreter has that path.
void try_warm(const ProjectRequest& project, const std::filesystem::path& interpreter,
              const daemon::Job& job);

// Starts a daemon that ends with this process, unless one is running or FLOE_DAEMON forbids it.
void keep_warm(const ProjectRequest& project);

// `floe daemon`. Returns the exit status.
int daemon_command(const DaemonOptions& options, const ProjectRequest& project);

}  // namespace floe
