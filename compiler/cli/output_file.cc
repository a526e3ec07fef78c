#include "compiler/cli/output_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <random>
#include <utility>

#include "compiler/cli/exit_status.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

[[noreturn]] void fail(std::string_view name) {
  throw CommandError(fmt::format("cannot write {}: {}", name, std::strerror(errno)));
}

bool write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

// Where a path leads. The file need not exist.
struct Destination {
  fs::path file;
  std::optional<int> descriptor;  // Set if the path names one that this process has open.
};

Destination follow_links(const std::string& path) {
  if (path == "-") {
    return {path, STDOUT_FILENO};
  }
  std::error_code error;
  fs::path file = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks && fs::is_symlink(file, error); ++links) {
    if (fs::equivalent(file.parent_path(), "/proc/self/fd", error)) {
      return {file, std::stoi(file.filename())};
    }
    file = file.parent_path() / fs::read_symlink(file, error);
  }
  return {file, std::nullopt};
}

}  // namespace

OutputFile::OutputFile(const std::string& path)
    : name_(path == "-" ? "to standard output" : "`" + path + "`") {
  auto [file, descriptor] = follow_links(path);
  target_ = std::move(file);
  struct stat status{};
  if (descriptor) {
    descriptor_ = fcntl(*descriptor, F_DUPFD_CLOEXEC, 0);
  } else if (stat(target_.c_str(), &status) != 0) {
    if (errno == ENOENT) {
      open_temporary();
    }
  } else if (!S_ISREG(status.st_mode)) {
    descriptor_ = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (access(target_.c_str(), W_OK) == 0) {
    open_temporary();
    if (descriptor_ >= 0) {
      fchmod(descriptor_, status.st_mode & ACCESSPERMS);  // A dump may hold secrets.
    }
  }
  if (descriptor_ < 0) {
    fail(name_);
  }
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
  if (!temporary_.empty()) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::open_temporary() {
  std::random_device random("getentropy");
  temporary_ = target_.parent_path() / fmt::format(".floe-{:08x}{:08x}.tmp", random(), random());
  cleanup_.emplace(SignalCleanup::Action::kRemoveFile, temporary_);
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
}

Sink OutputFile::sink() const {
  return [this](std::string_view text) {
    if (!write_all(descriptor_, text)) {
      fail(name_);
    }
  };
}

void OutputFile::commit() {
  if (close(std::exchange(descriptor_, -1)) != 0 ||
      (!temporary_.empty() && rename(temporary_.c_str(), target_.c_str()) != 0)) {
    fail(name_);
  }
  temporary_.clear();
}

bool is_standard_output(const std::string& path) {
  return !path.empty() && follow_links(path).descriptor == STDOUT_FILENO;
}

void print_output(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) {
    fail("to standard output");
  }
}

void print_message(std::string_view text) noexcept { write_all(STDERR_FILENO, text); }

}  // namespace floe
