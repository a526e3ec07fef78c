#pragma once

#include <absl/status/statusor.h>
#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>

#include "compiler/daemon/channel.h"
#include "compiler/daemon/descriptor.h"

namespace floe::daemon {

// Where the daemon of one project is: a socket and a lock, in a folder that only this user can
// open.
class Address {
 public:
  enum class Folder : uint8_t { kExisting, kMadeIfNeeded };

  // `root` is canonical.
  static absl::StatusOr<Address> of(const std::filesystem::path& root, Folder folder);

  // The process that has the lock. It must not ask, as closing the file would release the lock.
  [[nodiscard]] std::optional<pid_t> holder() const;
  // None if another process has it. A forked child does not.
  [[nodiscard]] Descriptor lock() const;

  [[nodiscard]] std::optional<Channel> connect() const;
  // For the holder.
  [[nodiscard]] absl::StatusOr<Descriptor> listen() const;
  void remove_socket() const;

 private:
  Address(Descriptor folder, std::string name)
      : folder_(std::move(folder)), name_(std::move(name)) {}

  [[nodiscard]] std::string path(const char* suffix) const;

  Descriptor folder_;
  std::string name_;
};

}  // namespace floe::daemon
