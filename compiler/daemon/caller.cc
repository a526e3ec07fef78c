#include "compiler/daemon/caller.h"

#include <absl/strings/numbers.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <algorithm>
#include <csignal>
#include <cstdint>

namespace floe::daemon {
namespace {

using Numbers = std::vector<uint64_t>;

template <typename Range>
Words as_words(const Range& numbers) {
  Words words;
  for (const auto number : numbers) words.push_back(std::to_string(static_cast<uint64_t>(number)));
  return words;
}

// A message is never empty, so each list has a word before it.
bool send_list(const Channel& channel, Words words, std::span<const int> descriptors = {}) {
  words.emplace(words.begin());
  return channel.send(words, descriptors);
}

bool receive_list(const Channel& channel, Words& words,
                  std::vector<Descriptor>* descriptors = nullptr) {
  const std::optional<Words> message = channel.receive(descriptors);
  if (message) words.assign(message->begin() + 1, message->end());
  return message.has_value();
}

bool receive_numbers(const Channel& channel, Numbers& numbers,
                     std::vector<Descriptor>* descriptors = nullptr) {
  Words words;
  return receive_list(channel, words, descriptors) &&
         std::ranges::all_of(words, [&](const std::string& word) {
           return absl::SimpleAtoi(word, &numbers.emplace_back());
         });
}

// The umask, the priority, and both limits of each resource.
Numbers settings() {
  const mode_t mask = umask(0);
  umask(mask);
  Numbers numbers = {mask, static_cast<uint64_t>(getpriority(PRIO_PROCESS, 0))};
  for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
    rlimit limit{};
    getrlimit(resource, &limit);
    numbers.insert(numbers.end(), {limit.rlim_cur, limit.rlim_max});
  }
  return numbers;
}

bool apply_settings(const Numbers& numbers) {
  if (numbers.size() != 2 + 2 * RLIM_NLIMITS) return false;
  umask(numbers[0]);
  for (int resource = 0; resource < RLIM_NLIMITS; ++resource) {
    const rlimit limit{numbers[2 + 2 * resource], numbers[3 + 2 * resource]};
    // The daemon's own memory would count against these.
    const bool caps_memory =
        (resource == RLIMIT_AS || resource == RLIMIT_DATA) && limit.rlim_cur != RLIM_INFINITY;
    if (caps_memory || setrlimit(resource, &limit) != 0) return false;
  }
  return setpriority(PRIO_PROCESS, 0, static_cast<int>(numbers[1])) == 0;
}

// The last one is the folder.
bool apply_descriptors(const Numbers& targets, std::vector<Descriptor> received, Channel& channel) {
  if (targets.empty() || received.size() != targets.size() + 1 ||
      fchdir(received.back().get()) != 0) {
    return false;
  }
  received.pop_back();
  const auto highest = static_cast<int>(targets.back());
  channel.move_above(highest);
  for (Descriptor& descriptor : received) {
    descriptor = Descriptor(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, highest + 1));
  }
  for (size_t i = 0; i < targets.size(); ++i) {
    if (dup2(received[i].get(), static_cast<int>(targets[i])) < 0) return false;
  }
  return true;
}

}  // namespace

bool send_caller(const Channel& channel, const Job& job) {
  std::vector<int> descriptors = open_descriptors();
  std::erase_if(descriptors, [](int number) { return fcntl(number, F_GETFD) == FD_CLOEXEC; });
  const Words targets = as_words(descriptors);
  const Descriptor folder(open(".", O_PATH | O_CLOEXEC));
  const bool has_standard_streams =
      descriptors.size() > STDERR_FILENO && descriptors[STDERR_FILENO] == STDERR_FILENO;
  descriptors.push_back(folder.get());

  Words environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  sigset_t mask;
  sigprocmask(SIG_BLOCK, nullptr, &mask);
  std::vector<int> blocked;
  std::vector<int> ignored;
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction action{};
    if (sigismember(&mask, signal) == 1) blocked.push_back(signal);
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN)
      ignored.push_back(signal);
  }
  return has_standard_streams && send_list(channel, targets, descriptors) &&
         send_list(channel, as_words(settings())) && send_list(channel, as_words(blocked)) &&
         send_list(channel, as_words(ignored)) && send_list(channel, environment) &&
         send_list(channel, job.arguments) && send_list(channel, job.search_path);
}

std::optional<Caller> become_caller(Channel& channel) {
  Caller caller;
  std::vector<Descriptor> descriptors;
  Numbers targets;
  Numbers limits;
  Numbers blocked;
  Numbers ignored;
  if (!receive_numbers(channel, targets, &descriptors) || !receive_numbers(channel, limits) ||
      !receive_numbers(channel, blocked) || !receive_numbers(channel, ignored) ||
      !receive_list(channel, caller.environment) || !receive_list(channel, caller.job.arguments) ||
      !receive_list(channel, caller.job.search_path) ||
      !apply_descriptors(targets, std::move(descriptors), channel) || !apply_settings(limits)) {
    return std::nullopt;
  }
  sigset_t mask;
  sigemptyset(&mask);
  for (const uint64_t signal : blocked) sigaddset(&mask, static_cast<int>(signal));
  sigprocmask(SIG_SETMASK, &mask, nullptr);
  caller.ignored_signals.assign(ignored.begin(), ignored.end());
  return caller;
}

}  // namespace floe::daemon
