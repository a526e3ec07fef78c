#include "compiler/daemon/client.h"

#include <absl/strings/numbers.h>
#include <poll.h>
#include <sys/signalfd.h>

#include <array>
#include <csignal>

#include "compiler/daemon/protocol.h"

namespace floe::daemon {
namespace {

std::optional<int> receive_number(const Channel& channel, const char* kind) {
  const std::optional<Words> words = channel.receive();
  int number = 0;
  const bool is_valid = words && words->size() == 2 && words->front() == kind &&
                        absl::SimpleAtoi(words->back(), &number);
  return is_valid ? std::optional(number) : std::nullopt;
}

void forward_signal(const Descriptor& signals, pid_t child) {
  signalfd_siginfo received{};
  if (read(signals.get(), &received, sizeof received) != sizeof received) return;
  const auto signal = static_cast<int>(received.ssi_signo);
  // A terminal signals a whole group, with the processes that plugins have started.
  kill(received.ssi_code == SI_KERNEL || signal == SIGCONT ? -child : child, signal);
  if (signal == SIGTSTP) raise(SIGSTOP);
}

}  // namespace

std::optional<absl::StatusOr<int>> run_in_child(const Address& address,
                                                const std::string& fingerprint,
                                                const std::string& main_file, const Job& job) {
  const std::optional<Channel> channel = address.connect();
  if (!channel || !channel->send({kCompile, fingerprint, main_file})) return std::nullopt;
  // Descriptors that wait in the socket of a stuck daemon would keep the caller's pipes open. A
  // child that is stuck goes when this end of the channel does.
  const std::optional<pid_t> child = receive_number(*channel, kHere);
  if (!child || *child <= 1 || !send_caller(*channel, job) || channel->receive() != Words{kReady}) {
    return std::nullopt;
  }
  sigset_t all;
  sigfillset(&all);
  sigdelset(&all, SIGCHLD);
  const Descriptor signals(signalfd(-1, &all, SFD_CLOEXEC));
  if (!signals) return std::nullopt;

  sigprocmask(SIG_BLOCK, &all, nullptr);
  channel->send({kGo});
  std::array<pollfd, 2> sources = {
      {{channel->descriptor(), POLLIN, 0}, {signals.get(), POLLIN, 0}}};
  while (sources[0].revents == 0) {
    if (poll(sources.data(), sources.size(), -1) > 0 && sources[1].revents != 0)
      forward_signal(signals, *child);
  }
  if (const std::optional<int> status = receive_number(*channel, kEnded)) return *status;
  return absl::AbortedError("the daemon's child was lost after it had begun");
}

std::optional<Report> ask(const Address& address, const std::string& fingerprint) {
  const std::optional<Channel> channel = address.connect();
  const std::optional<Words> words =
      channel && channel->send({kStatus, fingerprint}) ? channel->receive() : std::nullopt;
  if (!words || words->size() < 3 || words->front() != kStatus) return std::nullopt;
  return Report{.compiles = (*words)[1], .has_same_fingerprint = (*words)[2] == kSame};
}

}  // namespace floe::daemon
