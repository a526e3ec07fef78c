#include "compiler/system/files.h"

#include <absl/cleanup/cleanup.h>
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <system_error>

namespace floe {
namespace {

namespace fs = std::filesystem;

// Also what stops the reading of a device that never ends.
constexpr size_t kLargestFileMib = 256;
// Some file systems keep times only to two seconds.
constexpr int64_t kSecondsToSettle = 3;

absl::Status last_system_error() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

std::optional<Files::Stamp> settled_stamp(const struct stat& status, std::time_t now) {
  if (!S_ISREG(status.st_mode) || status.st_ctim.tv_sec + kSecondsToSettle > now) {
    return std::nullopt;
  }
  return Files::Stamp{static_cast<int64_t>(status.st_dev),
                      static_cast<int64_t>(status.st_ino),
                      status.st_size,
                      status.st_mtim.tv_sec,
                      status.st_ctim.tv_sec,
                      status.st_ctim.tv_nsec};
}

absl::StatusOr<std::string> read_from_disk(const char* path, std::optional<Files::Stamp>* stamp) {
  // The clock is read first, so that a slow read cannot make a new file look settled.
  const std::time_t now = std::time(nullptr);
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return last_system_error();
  const absl::Cleanup close_file = [file] { close(file); };
  if (struct stat status{}; stamp != nullptr && fstat(file, &status) == 0) {
    *stamp = settled_stamp(status, now);
  }
  std::string bytes;
  std::array<char, 16384> block;
  while (const ssize_t size = read(file, block.data(), block.size())) {
    if (size < 0) return last_system_error();
    bytes.append(block.data(), size);
    if (bytes.size() > kLargestFileMib << 20) {
      return absl::OutOfRangeError("it is larger than " + std::to_string(kLargestFileMib) + " MiB");
    }
  }
  return bytes;
}

std::optional<std::pair<uint64_t, uint64_t>> identity_of(const std::string& folder) {
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) return std::nullopt;
  return std::pair(status.st_dev, status.st_ino);
}

// The file that a link leads to. Nothing for any other path.
std::optional<fs::path> target_of(const std::string& path) {
  if (char first = 0; readlink(path.c_str(), &first, 1) < 0) return std::nullopt;
  std::error_code error;
  fs::path target = fs::canonical(path, error);
  return error ? std::nullopt : std::optional(std::move(target));
}

}  // namespace

absl::StatusOr<std::string> read_bytes(const fs::path& path) {
  return read_from_disk(path.c_str(), nullptr);
}

bool is_present(const fs::path& path) {
  std::error_code error;
  return fs::exists(path, error);
}

bool is_folder(const fs::path& path) {
  std::error_code error;
  return fs::is_directory(path, error);
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    entries.push_back(entry->path());
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<std::string> names_in(const fs::path& folder, bool (*is_wanted)(std::string_view)) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir(folder.c_str()), closedir);
  if (stream == nullptr) return names;
  while (const dirent* entry = readdir(stream.get())) {
    if (is_wanted(entry->d_name)) names.emplace_back(entry->d_name);
  }
  std::ranges::sort(names);
  return names;
}

void Files::set_buffer(const fs::path& path, std::string text) {
  drop_buffer(path);
  const Text shared = std::make_shared<const std::string>(std::move(text));
  buffers_[path.filename()][path.parent_path()] = {shared, identity_of(path.parent_path())};
  // The target is filed under the path of the link, which may be gone when the buffer is dropped.
  if (const std::optional<fs::path> target = target_of(path)) {
    buffers_[target->filename()][path] = {shared, identity_of(target->parent_path())};
  }
}

void Files::drop_buffer(const fs::path& path) {
  if (const auto own = buffers_.find(path.filename().native()); own != buffers_.end()) {
    own->second.erase(path.parent_path());
  }
  for (auto& [name, namesakes] : buffers_) namesakes.erase(path);
  std::erase_if(buffers_, [](const auto& entry) { return entry.second.empty(); });
}

Files::Text Files::buffer(const std::string& path) const {
  if (buffers_.empty()) return nullptr;
  const auto find = [&](std::string_view file) -> Text {
    const size_t slash = file.rfind('/');
    const auto namesakes = buffers_.find(file.substr(slash + 1));
    if (namesakes == buffers_.end()) return nullptr;
    const std::string folder(file.substr(0, std::max<size_t>(slash, 1)));
    if (const auto found = namesakes->second.find(folder); found != namesakes->second.end()) {
      return found->second.text;
    }
    const auto identity = identity_of(folder);
    for (const auto& [other_folder, buffer] : namesakes->second) {
      if (identity && identity == buffer.folder) return buffer.text;
    }
    return nullptr;
  };
  if (Text text = find(path)) return text;
  const std::optional<fs::path> target = target_of(path);
  return target ? find(target->native()) : nullptr;
}

std::optional<std::vector<std::pair<Files::Text, Files::Text>>> Files::edits_since(
    const Files& earlier) const {
  std::vector<std::pair<Text, Text>> edits;
  const auto same_folder = [&](const auto& before, const auto& now) {
    // The buffer of a link comes twice.
    const std::pair edit(before.second.text, now.second.text);
    if (edit.first != edit.second && std::ranges::count(edits, edit) == 0) edits.push_back(edit);
    return before.first == now.first;
  };
  const auto same_name = [&](const auto& before, const auto& now) {
    return before.first == now.first && std::ranges::equal(before.second, now.second, same_folder);
  };
  if (!std::ranges::equal(earlier.buffers_, buffers_, same_name)) return std::nullopt;
  return edits;
}

absl::StatusOr<std::string> Files::read(const std::string& path,
                                        std::optional<Stamp>* stamp) const {
  if (stamp != nullptr) stamp->reset();
  const Text text = buffer(path);
  return text != nullptr ? *text : read_from_disk(path.c_str(), stamp);
}

bool Files::is_present(const std::string& path) const {
  return access(path.c_str(), F_OK) == 0 || buffer(path) != nullptr;
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): callers go through one door.
bool Files::is_folder(const std::string& path) const {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::vector<fs::path> Files::sorted_entries(const fs::path& folder) const {
  std::vector<fs::path> entries = floe::sorted_entries(folder);
  for (const auto& [name, namesakes] : buffers_) {
    const fs::path path = folder / name;
    const auto place = std::ranges::lower_bound(entries, path);
    if ((place == entries.end() || *place != path) && buffer(path) != nullptr) {
      entries.insert(place, path);
    }
  }
  return entries;
}

std::optional<Files::Stamp> Files::stamp(const std::string& path) const {
  struct stat status{};
  if (buffer(path) != nullptr || stat(path.c_str(), &status) != 0) return std::nullopt;
  return settled_stamp(status, std::time(nullptr));
}

}  // namespace floe
