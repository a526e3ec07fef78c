#include "compiler/daemon/address.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <boost/crc.hpp>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "compiler/daemon/protocol.h"
#include "compiler/system/variables.h"

namespace floe::daemon {
namespace {

absl::Status failure(const std::string& action) {
  return absl::UnavailableError("cannot " + action + ": " + std::generic_category().message(errno));
}

std::string folder_path() {
  const std::string runtime = environment_variable("XDG_RUNTIME_DIR");
  return fmt::format("{}/floe-{}", runtime.starts_with('/') ? runtime : "/tmp", geteuid());
}

// Every release must give the same name, so that it can stop the daemon of another.
std::string name_for(const std::filesystem::path& root) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> checksum;
  checksum.process_bytes(root.c_str(), root.native().size());
  return fmt::format("{:016x}", checksum.checksum());
}

template <typename Call>
bool at_address(const std::string& path, const Descriptor& socket, Call call) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return call(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

flock whole_file() {
  flock range{};
  range.l_type = F_WRLCK;
  return range;
}

}  // namespace

absl::StatusOr<Address> Address::of(const std::filesystem::path& root, Folder folder) {
  const std::string path = folder_path();
  if (folder == Folder::kMadeIfNeeded && mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return failure("make `" + path + "`");
  }
  Descriptor opened(open(path.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (!opened || fstat(opened.get(), &status) != 0) return failure("open `" + path + "`");
  if (status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    return absl::PermissionDeniedError("`" + path + "` must be a folder that only you can open");
  }
  return Address(std::move(opened), name_for(root));
}

// It stays in the folder that was checked, and is short enough for a socket.
std::string Address::path(const char* suffix) const {
  return fmt::format("/proc/self/fd/{}/{}{}", folder_.get(), name_, suffix);
}

std::optional<pid_t> Address::holder() const {
  const Descriptor file(open(path(".lock").c_str(), O_RDONLY | O_CLOEXEC));
  flock range = whole_file();
  const bool is_held = fcntl(file.get(), F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
  return is_held ? std::optional(range.l_pid) : std::nullopt;
}

Descriptor Address::lock() const {
  Descriptor file(open(path(".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  flock range = whole_file();
  return fcntl(file.get(), F_SETLK, &range) == 0 ? std::move(file) : Descriptor();
}

std::optional<Channel> Address::connect() const {
  // A daemon that is stuck has a full queue, and connecting to that would block.
  Descriptor end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!at_address(path(".socket"), end, ::connect) || fcntl(end.get(), F_SETFL, 0) != 0) {
    return std::nullopt;
  }
  std::optional<Channel> channel = Channel::over(std::move(end));
  if (channel) channel->set_timeout(kPatience);
  return channel;
}

absl::StatusOr<Descriptor> Address::listen() const {
  remove_socket();
  Descriptor end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (!at_address(path(".socket"), end, ::bind) || ::listen(end.get(), SOMAXCONN) != 0) {
    return failure("listen in `" + folder_path() + "`");
  }
  return end;
}

void Address::remove_socket() const { unlink(path(".socket").c_str()); }

}  // namespace floe::daemon
