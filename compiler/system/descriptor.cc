#include "compiler/system/descriptor.h"

#include <poll.h>

#include <atomic>
#include <cerrno>

namespace floe {
namespace {

std::atomic<uint64_t> written_so_far = 0;

}  // namespace

uint64_t own_bytes_written() { return written_so_far; }

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      written_so_far += written;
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
