#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/daemon/descriptor.h"
#include "compiler/daemon/words.h"

namespace floe::daemon {

// A connection between two processes of one user. Each message is a list of words.
class Channel {
 public:
  // Empty if `socket` is not connected to a process of this user.
  static std::optional<Channel> over(Descriptor socket);

  // How long each later call may wait. Zero is for ever.
  void set_timeout(std::chrono::milliseconds timeout) const;

  // These fail if the other end has gone, or if it takes too long.
  // NOLINTNEXTLINE(modernize-use-nodiscard): for a last word, there is nothing left to do.
  bool send(const Words& words, std::span<const int> descriptors = {}) const;
  std::optional<Words> receive(std::vector<Descriptor>* descriptors = nullptr) const;

  [[nodiscard]] int descriptor() const { return socket_.get(); }
  // Renumbers it, to make room for other descriptors.
  void move_above(int number);

  static constexpr size_t kMostDescriptors = 250;

 private:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  Descriptor socket_;
};

}  // namespace floe::daemon
