#include "compiler/daemon/server.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <new>

#include "compiler/daemon/protocol.h"

namespace floe::daemon {
namespace {

using Clock = std::chrono::steady_clock;

// Kills the child if the client goes, and tells the client how the child has ended. What plugins
// have started goes the same way, as it would if the caller's process group were signalled.
[[noreturn]] void supervise(pid_t child, const Channel& channel, const sigset_t& child_signal) {
  const Descriptor changes(signalfd(-1, &child_signal, 0));
  std::array<pollfd, 2> sources = {
      {{channel.descriptor(), POLLRDHUP, 0}, {changes.get(), POLLIN, 0}}};
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    poll(sources.data(), sources.size(), -1);
    if (sources[0].revents != 0) {
      kill(-child, SIGKILL);
      _exit(0);
    }
    if (signalfd_siginfo change{};
        sources[1].revents != 0 && read(changes.get(), &change, sizeof change) < 0)
      _exit(1);
  }
  if (WIFSIGNALED(status)) kill(-child, WTERMSIG(status));
  channel.send({kEnded, std::to_string(status)});
  _exit(0);
}

// Becomes a supervisor, so that a compile does not depend on the daemon, and returns in its child.
Offer fork_supervised_child(Channel channel, ServerHooks& hooks, std::atomic<uint64_t>& accepted) {
  close_descriptors_but(channel.descriptor());
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_signal, nullptr);
  const pid_t supervisor = getpid();
  const pid_t child = fork();
  if (child < 0) _exit(1);
  if (child > 0) supervise(child, channel, child_signal);

  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  if (getppid() != supervisor || !channel.send({kHere, std::to_string(getpid())})) _exit(1);
  std::optional<Caller> caller = become_caller(channel);
  if (!caller) _exit(1);
  hooks.after_fork_in_child();
  return {.caller = *std::move(caller), .channel = std::move(channel), .accepted = &accepted};
}

std::optional<Channel> accept_before(int listener, Clock::time_point deadline) {
  const int64_t left =
      std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
  pollfd source{listener, POLLIN, 0};
  if (poll(&source, 1, static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX))) <= 0)
    return std::nullopt;
  std::optional<Channel> channel =
      Channel::over(Descriptor(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC)));
  if (channel) channel->set_timeout(kPatience);
  return channel;
}

}  // namespace

bool Offer::accept() {
  // The caller may be stopped for any time. If it goes, the supervisor ends this process.
  channel->set_timeout({});
  const bool is_wanted = channel->send({kReady}) && channel->receive() == Words{kGo};
  channel.reset();
  *accepted += is_wanted ? 1 : 0;
  return is_wanted;
}

std::optional<Offer> serve(int listener, const std::string& fingerprint, std::chrono::seconds idle,
                           ServerHooks& hooks) {
  std::signal(SIGCHLD, SIG_IGN);  // Supervisors then need no waiting for.
  void* const shared = mmap(nullptr, sizeof(std::atomic<uint64_t>), PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) throw std::bad_alloc();
  auto& compiles = *new (shared) std::atomic<uint64_t>();
  for (Clock::time_point deadline = Clock::now() + idle; Clock::now() < deadline;) {
    std::optional<Channel> channel = accept_before(listener, deadline);
    const Words hello = (channel ? channel->receive() : std::nullopt).value_or(Words());
    const bool is_same = hello.size() >= 2 && hello[1] == fingerprint;
    if (!hello.empty() && hello[0] == kStatus) {
      channel->send({kStatus, std::to_string(compiles), is_same ? kSame : kOther});
    }
    if (hello.size() != 3 || hello[0] != kCompile) continue;
    if (hooks.is_stale()) break;
    if (!is_same) continue;

    hooks.before_fork();
    if (fork() == 0) return fork_supervised_child(*std::move(channel), hooks, compiles);
    hooks.after_fork_in_daemon();
    channel.reset();
    // Beside the child, which reads what has changed for itself.
    hooks.refresh(hello[2]);
    deadline = Clock::now() + idle;
  }
  std::signal(SIGCHLD, SIG_DFL);
  return std::nullopt;
}

}  // namespace floe::daemon
