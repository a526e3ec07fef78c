#pragma once

namespace floe {

// While it lives, Ctrl-C, SIGTERM and SIGHUP wait for it to go, or for a second at most, before
// they end the process. For the main thread only, and one at a time.
class SignalDelay {
 public:
  SignalDelay();
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay();

  [[nodiscard]] static bool has_signal();
};

}  // namespace floe
