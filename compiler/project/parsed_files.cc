#include "compiler/project/parsed_files.h"

#include <algorithm>
#include <ctime>
#include <utility>

#include "compiler/project/file_reader.h"
#include "compiler/project/parallel.h"
#include "compiler/syntax/parser.h"
#include "model/limits.h"

namespace floe {
namespace {

// Some file systems keep times only to two seconds.
constexpr int64_t kSecondsToSettle = 3;
constexpr uint64_t kLeastRoom = uint64_t{2} << 30;
// Milliseconds of work, beside which the start of a thread is nothing.
constexpr size_t kLeastBytesPerThread = size_t{1} << 20;

}  // namespace

SourceMap ParsedFiles::begin_compile(uint32_t max_nesting) {
  if (max_nesting != max_nesting_ || !offsets_.has_room(kLeastRoom)) {
    max_nesting_ = max_nesting;
    offsets_ = {};
    entries_.clear();
    unparsed_.clear();
    ++generation_;
  }
  if (entries_after_sweep_ == 0) {
    entries_after_sweep_ = entries_.size();
  } else if (entries_.size() > 2 * entries_after_sweep_) {
    absl::erase_if(entries_, [](const auto& entry) { return !is_present(entry.first); });
    entries_after_sweep_ = entries_.size();
  }
  arenas_.clear();  // So each goes with the last of its files.
  return offsets_;
}

std::optional<ParsedFiles::Stamp> ParsedFiles::settled_stamp(const struct stat& status,
                                                             std::time_t now) {
  if (!S_ISREG(status.st_mode) || status.st_ctim.tv_sec + kSecondsToSettle > now) {
    return std::nullopt;
  }
  return Stamp{static_cast<int64_t>(status.st_dev),
               static_cast<int64_t>(status.st_ino),
               status.st_size,
               status.st_mtim.tv_sec,
               status.st_ctim.tv_sec,
               status.st_ctim.tv_nsec};
}

bool ParsedFiles::has_same_stamp(const Entry& entry, const std::string& path) {
  struct stat status{};
  return entry.stamp && stat(path.c_str(), &status) == 0 &&
         entry.stamp == settled_stamp(status, std::time(nullptr));
}

bool ParsedFiles::is_unchanged(const std::string& path, const ParsedFile& file) const {
  const auto found = entries_.find(path);
  return found != entries_.end() && found->second.file.get() == &file &&
         has_same_stamp(found->second, path);
}

ParsedFiles::File ParsedFiles::open(const std::string& path, const std::string& shown) {
  Entry& entry = entries_[path];
  if (has_same_stamp(entry, path) && entry.file->source->path == shown) return entry.file;

  // The clock is read first, so that a slow read cannot make a new file look settled.
  const std::time_t now = std::time(nullptr);
  struct stat status{};
  absl::StatusOr<std::string> bytes = read_bytes(path.c_str(), &status);
  File file = bytes.ok() ? update(entry, shown, *std::move(bytes)) : bytes.status();
  entry.stamp = file.ok() ? settled_stamp(status, now) : std::nullopt;
  if (entry.file == nullptr) entries_.erase(path);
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
  unparsed_.push_back(file);
  entry.file = std::move(file);
  return entry.file;
}

void ParsedFiles::parse_opened() {
  size_t bytes = 0;
  for (const auto& file : unparsed_) bytes += file->source->text.size();
  const size_t wanted = std::min(bytes / kLeastBytesPerThread, unparsed_.size());
  const size_t threads = wanted > 1 ? std::min(wanted, available_threads()) : 1;
  while (arenas_.size() < threads) arenas_.push_back(std::make_shared<Arena>());
  run_in_parallel(threads, stack_bytes(max_nesting_), [&](size_t thread) {
    for (size_t i = thread; i < unparsed_.size(); i += threads) {
      ParsedFile& file = *unparsed_[i];
      Diagnostics diagnostics;
      file.arena = arenas_[thread];
      file.syntax = parse(*file.source, max_nesting_, *arenas_[thread], diagnostics);
      file.diagnostics = diagnostics.all();
    }
  });
  unparsed_.clear();
}

}  // namespace floe
