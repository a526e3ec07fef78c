#pragma once

#include <cstdint>
#include <string>

namespace floe {

// While it lives, a signal that ends the process, such as Ctrl-C, first undoes one thing. The
// signal still ends the process at once, wherever the compile is. For the main thread only.
class SignalCleanup {
 public:
  enum class Action : uint8_t { kRemoveFile, kRemoveFolder, kWriteToTerminal };

  SignalCleanup(Action action, std::string argument);
  SignalCleanup(const SignalCleanup&) = delete;
  SignalCleanup& operator=(const SignalCleanup&) = delete;
  ~SignalCleanup();

 private:
  static void handle(int signal);

  Action action_;
  std::string argument_;
  SignalCleanup* older_;
};

}  // namespace floe
