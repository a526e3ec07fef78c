#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "compiler/daemon/caller.h"
#include "compiler/daemon/channel.h"

namespace floe::daemon {

// What keeps a process warm.
class ServerHooks {
 public:
  // Whether what it has loaded for good has changed, so that it must start anew.
  virtual bool is_stale() = 0;
  // Brings the rest up to date. A child never relies on that.
  virtual void refresh(const std::string& main_file) = 0;

  virtual void before_fork() = 0;
  virtual void after_fork_in_daemon() = 0;
  virtual void after_fork_in_child() = 0;

 protected:
  ~ServerHooks() = default;
};

// In a child that has become its caller. To decline, exit.
struct Offer {
  // False if the caller has given up. Only after true may the child have any effect.
  bool accept();

  Caller caller;
  std::optional<Channel> channel;
  std::atomic<uint64_t>* accepted;  // The daemon's count, in memory that its children share.
};

// Serves until it has been idle for that long, or is stale. It also returns in each child, and
// only there with an offer, after it has closed every other descriptor.
std::optional<Offer> serve(int listener, const std::string& fingerprint, std::chrono::seconds idle,
                           ServerHooks& hooks);

}  // namespace floe::daemon
