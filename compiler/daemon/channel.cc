#include "compiler/daemon/channel.h"

#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdint>
#include <cstring>

namespace floe::daemon {
namespace {

constexpr uint32_t kLongestMessage = 64 << 20;

// The length of a message, which carries its descriptors.
struct Header {
  Header() {
    message.msg_iov = &data;
    message.msg_iovlen = 1;
    message.msg_control = control.data();
    message.msg_controllen = control.size();
  }
  Header(const Header&) = delete;
  Header& operator=(const Header&) = delete;
  ~Header() = default;

  uint32_t length = 0;
  iovec data{&length, sizeof length};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int) * Channel::kMostDescriptors)> control{};
  msghdr message{};
};

template <typename Move>
bool move_all(std::span<char> bytes, const Move& move) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(move(bytes.data(), bytes.size()));
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace

std::optional<Channel> Channel::over(Descriptor socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
      peer.uid != geteuid()) {
    return std::nullopt;
  }
  return Channel(std::move(socket));
}

void Channel::set_timeout(std::chrono::milliseconds timeout) const {
  const timeval limit{.tv_sec = timeout.count() / 1000, .tv_usec = timeout.count() % 1000 * 1000};
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(socket_.get(), SOL_SOCKET, option, &limit, sizeof limit);
  }
}

bool Channel::send(const Words& words, std::span<const int> descriptors) const {
  std::string bytes;
  for (const std::string& word : words) bytes.append(word).push_back('\0');
  if (descriptors.size() > kMostDescriptors || bytes.size() > kLongestMessage) return false;

  Header header;
  header.length = bytes.size();
  cmsghdr* const rights = CMSG_FIRSTHDR(&header.message);
  *rights = {.cmsg_len = CMSG_LEN(descriptors.size_bytes()),
             .cmsg_level = SOL_SOCKET,
             .cmsg_type = SCM_RIGHTS};
  std::ranges::copy(descriptors, reinterpret_cast<int*>(CMSG_DATA(rights)));
  header.message.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
  return TEMP_FAILURE_RETRY(sendmsg(socket_.get(), &header.message, MSG_NOSIGNAL)) ==
             sizeof header.length &&
         move_all(bytes, [this](char* data, size_t size) {
           return ::send(socket_.get(), data, size, MSG_NOSIGNAL);
         });
}

std::optional<Words> Channel::receive(std::vector<Descriptor>* descriptors) const {
  Header header;
  if (TEMP_FAILURE_RETRY(recvmsg(socket_.get(), &header.message, MSG_CMSG_CLOEXEC)) !=
      sizeof header.length) {
    return std::nullopt;
  }
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header.message)) {
    const size_t count = (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
    for (const int number : std::span(reinterpret_cast<const int*>(CMSG_DATA(rights)), count)) {
      Descriptor received(number);
      if (descriptors != nullptr) descriptors->push_back(std::move(received));
    }
  }
  if (header.length == 0 || header.length > kLongestMessage) return std::nullopt;
  std::string bytes(header.length, '\0');
  if (!move_all(bytes,
                [this](char* data, size_t size) { return recv(socket_.get(), data, size, 0); })) {
    return std::nullopt;
  }
  bytes.pop_back();
  return Words(absl::StrSplit(bytes, '\0'));
}

void Channel::move_above(int number) {
  socket_ = Descriptor(fcntl(socket_.get(), F_DUPFD_CLOEXEC, number + 1));
}

}  // namespace floe::daemon
