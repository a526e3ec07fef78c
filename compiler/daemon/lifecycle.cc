#include "compiler/daemon/lifecycle.h"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <thread>

#include "compiler/daemon/fingerprint.h"
#include "compiler/system/child_process.h"

namespace floe::daemon {
namespace {

constexpr int kLongestStartMilliseconds = 120'000;

[[noreturn]] void become_daemon(Words command, Life life, int errors) {
  Words settings = start_settings();
  setsid();
  if (life == Life::kAsLongAsThisProcess) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  } else if (fork() != 0) {
    _exit(0);  // A plugin of the starter must not find a child to wait for.
  }
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  dup2(fcntl(errors, F_DUPFD, STDERR_FILENO + 1), STDERR_FILENO);
  const int nothing = fcntl(open("/dev/null", O_RDWR), F_DUPFD, STDERR_FILENO + 1);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  close_descriptors_but(-1);
  execve(command.front().c_str(), pointers_to(command).data(), pointers_to(settings).data());
  std::perror(command.front().c_str());
  _exit(1);
}

}  // namespace

absl::Status spawn(const Words& command, Life life) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return absl::UnavailableError("there is no pipe to be had");
  const Descriptor from_daemon(ends[0]);
  const pid_t child = fork();
  if (child == 0) become_daemon(command, life, ends[1]);
  close(ends[1]);
  if (child < 0) return absl::UnavailableError("there is no process to be had");
  if (life == Life::kOwn) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));

  std::string said;
  std::array<char, 4096> block{};
  for (pollfd source{from_daemon.get(), POLLIN, 0};
       poll(&source, 1, kLongestStartMilliseconds) > 0;) {
    const ssize_t size = read(from_daemon.get(), block.data(), block.size());
    if (size <= 0)
      return said.empty() ? absl::OkStatus()
                          : absl::UnavailableError(absl::StripAsciiWhitespace(said));
    said.append(block.data(), size);
  }
  return absl::DeadlineExceededError("it is not ready after two minutes");
}

void stop(const Address& address) {
  // It has nothing to save, and this also ends one that is stuck.
  for (int tries = 0; tries < 500; ++tries) {
    const std::optional<pid_t> holder = address.holder();
    if (!holder || *holder <= 0) break;
    kill(*holder, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (const Descriptor lock = address.lock()) address.remove_socket();
}

}  // namespace floe::daemon
