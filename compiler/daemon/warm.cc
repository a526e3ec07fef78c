#include "compiler/daemon/warm.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <thread>

#include "compiler/daemon/client.h"
#include "compiler/daemon/fingerprint.h"
#include "compiler/daemon/protocol.h"
#include "compiler/driver/hand_over.h"
#include "compiler/driver/run_options.h"
#include "compiler/system/exit_status.h"
#include "compiler/system/output_file.h"
#include "compiler/system/variables.h"

namespace floe {
namespace {

namespace fs = std::filesystem;
using daemon::Address;

enum class Use : uint8_t { kNever, kIfRunning, kStarting };

Use wanted_use() {
  const std::string given = environment_variable("FLOE_DAEMON");
  const std::string value = absl::AsciiStrToLower(given);
  if (value.empty()) return Use::kIfRunning;
  if (value == "0" || value == "false") return Use::kNever;
  if (value == "1" || value == "true") return Use::kStarting;
  throw CommandError(fmt::format("FLOE_DAEMON is `{}`", given),
                     "set it to 1 or true to start a daemon, or to 0 or false to use none");
}

struct Target {
  fs::path root;
  Address address;
};

absl::StatusOr<Target> find_target(const ProjectRequest& project, Address::Folder folder) {
  absl::StatusOr<fs::path> root = find_project_root(project);
  if (!root.ok()) return root.status();
  absl::StatusOr<Address> address = Address::of(*root, folder);
  if (!address.ok()) return address.status();
  return Target{*std::move(root), *std::move(address)};
}

absl::Status start(const Target& target, const fs::path& interpreter, const ProjectRequest& project,
                   daemon::Life life, const DaemonOptions& options = {}) {
  return daemon::spawn({interpreter, "-P", "-m", "floe_inmanta.daemon", target.root,
                        project.main_file, std::to_string(options.idle_seconds)},
                       life);
}

[[noreturn]] void end_as(int wait_status) {
  if (WIFSIGNALED(wait_status)) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    sigset_t signal;
    sigemptyset(&signal);
    sigaddset(&signal, WTERMSIG(wait_status));
    std::signal(WTERMSIG(wait_status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &signal, nullptr);
    std::raise(WTERMSIG(wait_status));
  }
  std::_Exit(WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : kExitFault);
}

// Empty unless there is a daemon to try, or one to start.
std::optional<Target> target_to_try(const ProjectRequest& project) {
  if (wanted_use() == Use::kNever) return std::nullopt;
  const bool starts = wanted_use() == Use::kStarting;
  absl::StatusOr<Target> target =
      find_target(project, starts ? Address::Folder::kMadeIfNeeded : Address::Folder::kExisting);
  return target.ok() && (starts || target->address.holder()) ? std::optional(*std::move(target))
                                                             : std::nullopt;
}

void try_at(const Target& target, const ProjectRequest& project, const fs::path& interpreter,
            const daemon::Job& job) {
  if (wanted_use() == Use::kStarting && !target.address.holder()) {
    start(target, interpreter, project, daemon::Life::kOwn).IgnoreError();
  }
  const std::optional<absl::StatusOr<int>> status = daemon::run_in_child(
      target.address, daemon::fingerprint(kVersion, interpreter), project.main_file, job);
  if (status && status->ok()) end_as(**status);
  if (status) {
    throw CommandError(std::string(status->status().message()),
                       "check whether it had any effect before you run it again");
  }
}

// A daemon has its lock before it listens, and is deaf while it reads the project.
std::optional<daemon::Report> wait_for_report(const Address& address,
                                              std::chrono::seconds timeout) {
  const std::string fingerprint =
      daemon::fingerprint(kVersion, own_python_environment().interpreter);
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (address.holder() && std::chrono::steady_clock::now() < deadline) {
    if (std::optional<daemon::Report> report = daemon::ask(address, fingerprint)) return report;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return std::nullopt;
}

int show_status(const fs::path& root, const absl::StatusOr<Address>& address,
                std::chrono::seconds timeout) {
  const std::optional<daemon::Report> report =
      address.ok() ? wait_for_report(*address, timeout) : std::nullopt;
  const std::optional<pid_t> holder = address.ok() ? address->holder() : std::nullopt;
  if (!holder) {
    print_output(fmt::format("no daemon is running for {}\n", root.string()));
    return kExitFault;
  }
  if (!report) {
    throw CommandError(
        fmt::format("the daemon for {} does not answer (pid {})", root.string(), *holder),
        "run `floe daemon stop`");
  }
  print_output(fmt::format("a daemon is running for {}\npid {}\ncompiles {}\n", root.string(),
                           *holder, report->compiles));
  if (!report->has_same_fingerprint) {
    print_message(
        "warning: commands from here run cold, as it has another release, Python environment or "
        "settings\n"
        "help: run `floe daemon stop`, and start it from here\n");
  }
  return kExitSuccess;
}

template <typename T>
T or_command_error(absl::StatusOr<T> result) {
  if (!result.ok()) throw CommandError(std::string(result.status().message()));
  return *std::move(result);
}

}  // namespace

void try_warm(const ProjectRequest& project, const daemon::Words& arguments) {
  const std::optional<Target> target = target_to_try(project);
  if (const PythonEnvironment environment = target ? own_python_environment() : PythonEnvironment{};
      has_wheel(environment)) {
    daemon::Job job{
        .arguments = arguments,
        .search_path = {environment.python_path.begin(), environment.python_path.end()}};
    job.arguments.emplace(job.arguments.begin(), "floe");
    try_at(*target, project, environment.interpreter, job);
  }
}

void try_warm(const ProjectRequest& project, const fs::path& interpreter, const daemon::Job& job) {
  if (const std::optional<Target> target = target_to_try(project))
    try_at(*target, project, interpreter, job);
}

void keep_warm(const ProjectRequest& project) {
  const PythonEnvironment environment = own_python_environment();
  if (wanted_use() != Use::kIfRunning || !has_wheel(environment)) return;
  if (const auto target = find_target(project, Address::Folder::kMadeIfNeeded);
      target.ok() && !target->address.holder()) {
    start(*target, environment.interpreter, project, daemon::Life::kAsLongAsThisProcess)
        .IgnoreError();
  }
}

int daemon_command(const DaemonOptions& options, const ProjectRequest& project) {
  using enum DaemonOptions::Action;
  const fs::path root = or_command_error(find_project_root(project));
  if (options.action == kStart) {
    const fs::path interpreter = require_wheel("a daemon needs Python");
    const Target target = or_command_error(find_target(project, Address::Folder::kMadeIfNeeded));
    const absl::Status status =
        target.address.holder() ? absl::OkStatus()
                                : start(target, interpreter, project, daemon::Life::kOwn, options);
    if (!target.address.holder())
      throw CommandError("the daemon did not start: " + std::string(status.message()));
  }
  const absl::StatusOr<Address> address = Address::of(root, Address::Folder::kExisting);
  if (options.action != kStop) {
    return show_status(root, address, std::chrono::seconds(options.action == kStart ? 60 : 10));
  }
  if (address.ok()) daemon::stop(*address);
  return kExitSuccess;
}

}  // namespace floe
