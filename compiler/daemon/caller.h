#pragma once

// Passes what a process inherits from a client to the child that runs its command.

#include <filesystem>
#include <optional>
#include <vector>

#include "compiler/daemon/channel.h"

namespace floe::daemon {

// What to run. Only the daemon's host gives these a meaning.
struct Job {
  Words arguments;  // From the name of the program on.
  Words search_path;
};

// What the child has yet to apply, as its interpreter keeps track of it.
struct Caller {
  Job job;
  Words environment;
  std::vector<int> ignored_signals;
};

// False if this process has something that cannot be passed on.
bool send_caller(const Channel& channel, const Job& job);

// Takes on the caller's descriptors, folder, umask, limits, priority and blocked signals. This
// process must have no other descriptor open than `channel` and the standard ones.
std::optional<Caller> become_caller(Channel& channel);

}  // namespace floe::daemon
