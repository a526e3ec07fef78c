#include "compiler/system/descriptor.h"

#include <poll.h>
#include <sys/sendfile.h>

#include <atomic>
#include <cerrno>

namespace floe {
namespace {

std::atomic<uint64_t> written_so_far = 0;

ssize_t counted(ssize_t written) {
  if (written > 0) written_so_far += written;
  return written;
}

}  // namespace

uint64_t own_bytes_written() { return written_so_far; }

ssize_t write_once(int descriptor, std::string_view bytes) {
  return counted(write(descriptor, bytes.data(), bytes.size()));
}

ssize_t copy_once(int from, off_t& offset, size_t size, int to) {
  return counted(sendfile(to, from, &offset, size));
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write_once(descriptor, bytes);
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

}  // namespace floe
