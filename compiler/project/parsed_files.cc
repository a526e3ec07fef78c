#include "compiler/project/parsed_files.h"

#include <sys/stat.h>

#include <ctime>
#include <utility>

#include "compiler/project/file_reader.h"
#include "compiler/syntax/parser.h"

namespace floe {
namespace {

// Some file systems keep times only to two seconds.
constexpr int64_t kSecondsToSettle = 3;
constexpr uint64_t kLeastRoom = uint64_t{2} << 30;

}  // namespace

SourceMap ParsedFiles::begin_compile(uint32_t max_nesting) {
  if (max_nesting != max_nesting_ || !offsets_.has_room(kLeastRoom)) {
    max_nesting_ = max_nesting;
    offsets_ = {};
    entries_.clear();
    ++generation_;
  }
  if (entries_after_sweep_ == 0) {
    entries_after_sweep_ = entries_.size();
  } else if (entries_.size() > 2 * entries_after_sweep_) {
    absl::erase_if(entries_, [](const auto& entry) { return !is_present(entry.first); });
    entries_after_sweep_ = entries_.size();
  }
  return offsets_;
}

std::optional<ParsedFiles::Stamp> ParsedFiles::settled_stamp(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_ctim.tv_sec + kSecondsToSettle > std::time(nullptr)) {
    return std::nullopt;
  }
  return Stamp{static_cast<int64_t>(status.st_dev),
               static_cast<int64_t>(status.st_ino),
               status.st_size,
               status.st_mtim.tv_sec,
               status.st_ctim.tv_sec,
               status.st_ctim.tv_nsec};
}

bool ParsedFiles::is_unchanged(const std::string& path, const ParsedFile& file) const {
  const auto found = entries_.find(path);
  return found != entries_.end() && found->second.file.get() == &file && found->second.stamp &&
         found->second.stamp == settled_stamp(path);
}

ParsedFiles::File ParsedFiles::open(const std::string& path, const std::string& shown) {
  const std::optional<Stamp> stamp = settled_stamp(path);
  Entry& entry = entries_[path];
  if (stamp && entry.stamp == stamp && entry.file->source->path == shown) return entry.file;

  absl::StatusOr<std::string> bytes = read_bytes(path.c_str());
  File file = bytes.ok() ? update(entry, shown, *std::move(bytes)) : bytes.status();
  entry.stamp = file.ok() ? stamp : std::nullopt;
  return file;
}

ParsedFiles::File ParsedFiles::from_text(const std::string& shown, std::string text) {
  return update(entries_[shown], shown, std::move(text));
}

ParsedFiles::File ParsedFiles::update(Entry& entry, const std::string& shown, std::string text) {
  if (entry.file && entry.file->source->path == shown && entry.file->source->text == text) {
    return entry.file;
  }
  if (!offsets_.has_room(text.size())) {
    return absl::OutOfRangeError("the project's files are larger than 4 GiB together");
  }
  ++parses_;
  auto file = std::make_shared<ParsedFile>();
  file->source = SourceMap(offsets_).add(shown, std::move(text));
  Diagnostics diagnostics;
  file->syntax = parse(*file->source, max_nesting_, diagnostics);
  file->diagnostics = diagnostics.all();
  entry.file = std::move(file);
  return entry.file;
}

}  // namespace floe
