#include "compiler/system/signal_cleanup.h"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <tuple>
#include <utility>

namespace floe {
namespace {

constexpr std::array kEndingSignals = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};

// A signal handler has no other way to find its data.
std::atomic<SignalCleanup*> newest_cleanup = nullptr;

// Leaves alone a signal that is ignored, or that Python handles.
void replace_handlers(void (*old_handler)(int), void (*new_handler)(int)) {
  for (const int signal : kEndingSignals) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler == old_handler) {
      action.sa_handler = new_handler;
      sigaction(signal, &action, nullptr);
    }
  }
}

// A handler may start a program, but not read a folder.
void remove_folder(const char* path) {
  // fork() would wait for the lock of an allocation that the signal has interrupted.
  const pid_t child = _Fork();
  if (child == 0) {
    execl("/bin/rm", "rm", "-rf", "--", path, nullptr);
    _exit(1);
  }
  waitpid(child, nullptr, 0);
}

}  // namespace

SignalCleanup::SignalCleanup(Action action, std::string argument)
    : action_(action), argument_(std::move(argument)), older_(newest_cleanup) {
  newest_cleanup = this;
  if (older_ == nullptr) {
    replace_handlers(SIG_DFL, handle);
  }
}

SignalCleanup::~SignalCleanup() {
  if (newest_cleanup == this) {
    newest_cleanup = older_;
  }
  for (SignalCleanup* cleanup = newest_cleanup; cleanup != nullptr; cleanup = cleanup->older_) {
    if (cleanup->older_ == this) {
      cleanup->older_ = older_;
    }
  }
  if (newest_cleanup == nullptr) {
    replace_handlers(handle, SIG_DFL);
  }
}

// Dying of the signal, and not with an exit status, makes a calling shell script stop too.
void SignalCleanup::handle(int signal) {
  for (SignalCleanup* cleanup = newest_cleanup; cleanup != nullptr; cleanup = cleanup->older_) {
    const std::string& argument = cleanup->argument_;
    if (cleanup->action_ == Action::kRemoveFile) {
      unlink(argument.c_str());
    } else if (cleanup->action_ == Action::kRemoveFolder) {
      remove_folder(argument.c_str());
    } else {
      std::ignore = write(STDERR_FILENO, argument.data(), argument.size());
    }
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace floe
