#include "compiler/project/file_reader.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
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

absl::StatusOr<std::string> read_bytes(const fs::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (file == nullptr) return last_system_error();
  std::string bytes;
  std::array<char, 8192> block;
  while (std::feof(file.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (std::ferror(file.get()) != 0) return last_system_error();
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
  if (bytes.ok()) return &sources_.add(display(path), *std::move(bytes));
  diagnostics_.error(
      Fault::kProject, wanted_by,
      "cannot read `" + display(path) + "`: " + std::string(bytes.status().message()));
  return nullptr;
}

}  // namespace floe
