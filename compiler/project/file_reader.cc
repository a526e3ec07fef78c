#include "compiler/project/file_reader.h"

#include <absl/cleanup/cleanup.h>
#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

namespace floe {
namespace {

namespace fs = std::filesystem;

// Also what stops the reading of a device that never ends.
constexpr size_t kLargestFileMib = 256;

absl::Status last_system_error() {
  return absl::UnavailableError(std::generic_category().message(errno));
}

}  // namespace

absl::StatusOr<std::string> read_bytes(const char* path, struct stat* status) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return last_system_error();
  const absl::Cleanup close_file = [file] { close(file); };
  if (status != nullptr && fstat(file, status) != 0) return last_system_error();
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

FileReader::FileReader(fs::path root, SourceMap& sources, Diagnostics& diagnostics)
    : root_(std::move(root)), sources_(sources), diagnostics_(diagnostics) {}

std::string FileReader::display(const fs::path& path) const {
  const fs::path normal = path.lexically_normal();
  const fs::path relative = normal.lexically_relative(root_);
  return relative.empty() || *relative.begin() == ".." ? normal : relative;
}

const SourceFile* FileReader::read(const fs::path& path, Span wanted_by) {
  absl::StatusOr<std::string> bytes = read_bytes(path);
  if (bytes.ok() && !sources_.has_room(bytes->size())) {
    bytes = absl::OutOfRangeError("the project's files are larger than 4 GiB together");
  }
  if (bytes.ok()) return sources_.add(display(path), *std::move(bytes)).get();
  report_unreadable(display(path), bytes.status(), Fault::kProject, wanted_by);
  return nullptr;
}

void FileReader::report_unreadable(const std::string& shown, const absl::Status& cause, Fault fault,
                                   Span wanted_by) {
  diagnostics_.error(fault, wanted_by,
                     "cannot read `" + shown + "`: " + std::string(cause.message()));
}

}  // namespace floe
