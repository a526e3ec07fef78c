#include "compiler/system/staged_file.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <map>
#include <random>
#include <string>
#include <system_error>
#include <tuple>

namespace floe {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;  // As in Linux.

void require(bool has_succeeded) {
  if (!has_succeeded) {
    throw std::system_error(errno, std::generic_category());
  }
}

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  require(fstat(file.get(), &status) == 0);
  return status;
}

// An ACL is one of these, and so is a security label.
std::map<std::string, std::string> extended_attributes(const Descriptor& file) {
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(flistxattr(file.get(), names.data(), names.size()), 0));
  std::map<std::string, std::string> attributes;
  for (const absl::string_view name : absl::StrSplit(names, '\0', absl::SkipEmpty())) {
    std::string& value = attributes[std::string(name)];
    value.resize(XATTR_SIZE_MAX);
    value.resize(
        std::max<ssize_t>(fgetxattr(file.get(), name.data(), value.data(), value.size()), 0));
  }
  return attributes;
}

// False if the draft cannot be given all that the file has.
bool make_alike(const Descriptor& draft, const Descriptor& file) {
  const struct stat status = status_of(file);
  return status.st_nlink == 1 && fchown(draft.get(), status.st_uid, status.st_gid) == 0 &&
         fchmod(draft.get(), status.st_mode & ALLPERMS) == 0 &&
         extended_attributes(draft) == extended_attributes(file);
}

}  // namespace

LinkTarget follow_links(const fs::path& path) {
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

StagedFile::StagedFile(const fs::path& path, FileOptions options)
    : path_(follow_links(path).file),
      options_(options),
      file_(open(path_.c_str(), O_WRONLY | O_CLOEXEC)) {
  if (!file_) {
    require(errno == ENOENT && create_draft(options.holds_secret));
  } else if (status_of(file_).st_size == 0 || !create_draft(/*is_private=*/true) ||
             !make_alike(draft_, file_)) {
    remove_draft();
    draft_ = Descriptor(memfd_create("draft", MFD_CLOEXEC));
    require(draft_.get() >= 0);
  }
}

bool StagedFile::create_draft(bool is_private) {
  std::random_device random("getentropy");
  const fs::path path = path_.parent_path() /
                        absl::StrCat(".floe-", absl::Hex(random()), absl::Hex(random()), ".tmp");
  draft_ = Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                           is_private ? S_IRUSR | S_IWUSR : DEFFILEMODE));
  if (draft_) {
    draft_path_ = path;
  }
  return !draft_path_.empty();
}

void StagedFile::remove_draft() {
  if (!draft_path_.empty()) {
    unlink(draft_path_.c_str());
    draft_path_.clear();
  }
}

void StagedFile::commit() {
  if (!draft_path_.empty()) {
    // A network file system tells of a failed write only when a descriptor is closed.
    require((!options_.is_durable || fsync(draft_.get()) == 0) && close(dup(draft_.get())) == 0);
    if (rename(draft_path_.c_str(), path_.c_str()) == 0) {
      return draft_path_.clear();
    }
    require(file_ && errno == EBUSY);  // The file is a mount point, as in a container.
  }
  copy_into_file();
}

void StagedFile::copy_into_file() {
  // No signal may end the process between the old content and the new.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const absl::Cleanup unblock = [&] { pthread_sigmask(SIG_SETMASK, &before, nullptr); };

  const off_t old_size = status_of(file_).st_size;
  const off_t size = status_of(draft_).st_size;
  // A full disk must show before any of the old content is overwritten.
  if (const int error =
          size > old_size ? posix_fallocate(file_.get(), old_size, size - old_size) : 0) {
    std::ignore = ftruncate(file_.get(), old_size);
    throw std::system_error(error, std::generic_category());
  }
  for (off_t done = 0; done < size;) {
    require(copy_once(draft_.get(), done, size - done, file_.get()) > 0);
  }
  require(ftruncate(file_.get(), size) == 0 && (!options_.is_durable || fsync(file_.get()) == 0) &&
          close(file_.release()) == 0);
}

}  // namespace floe
