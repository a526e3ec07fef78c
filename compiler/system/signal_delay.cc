#include "compiler/system/signal_delay.h"

#include <unistd.h>

#include <array>
#include <csignal>

namespace floe {
namespace {

struct Saved {
  int signal;
  struct sigaction action;
};

// A signal handler has no other way to find its data.
std::array<Saved, 3> saved = {{{SIGHUP, {}}, {SIGINT, {}}, {SIGTERM, {}}}};
volatile std::sig_atomic_t delayed = 0;

void pass_on(int /*alarm*/) {
  for (const auto& [signal, action] : saved) {
    sigaction(signal, &action, nullptr);
  }
  if (delayed != 0) {
    std::raise(delayed);
  }
}

void delay(int signal) {
  delayed = signal;
  std::signal(SIGALRM, pass_on);
  alarm(1);
}

}  // namespace

SignalDelay::SignalDelay() {
  for (auto& [signal, action] : saved) {
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) {
      std::signal(signal, delay);
    }
  }
}

SignalDelay::~SignalDelay() { pass_on(0); }

bool SignalDelay::has_signal() { return delayed != 0; }

}  // namespace floe
