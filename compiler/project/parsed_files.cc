#include "compiler/project/parsed_files.h"

#include <algorithm>
#include <utility>

#include "compiler/project/parallel.h"
#include "compiler/syntax/parser.h"
#include "model/limits.h"

namespace floe {
namespace {

constexpr uint64_t kLeastRoom = uint64_t{2} << 30;
// Milliseconds of work, beside which the start of a thread is nothing.
constexpr size_t kLeastBytesPerThread = size_t{1} << 20;
// An arena lives as long as any of its files. So a file that has changed, and may well change
// again, gets its own. Each takes system calls, which bounds their number in one parse.
constexpr size_t kMostOwnArenas = 1024;

}  // namespace

bool starts_in_any(Span span, std::span<const Span> sorted) {
  const auto next = std::ranges::upper_bound(sorted, span.begin, {}, &Span::begin);
  return next != sorted.begin() && span.begin <= next[-1].end;
}

SourceMap ParsedFiles::begin_compile(const Files& files, uint32_t max_nesting, bool salvages) {
  files_ = files;
  if (max_nesting != max_nesting_ || salvages != salvages_ || !offsets_.has_room(kLeastRoom)) {
    max_nesting_ = max_nesting;
    salvages_ = salvages;
    offsets_ = {};
    entries_.clear();
    unparsed_.clear();
    ++generation_;
  }
  if (entries_after_sweep_ == 0) {
    entries_after_sweep_ = entries_.size();
  } else if (entries_.size() > 2 * entries_after_sweep_) {
    absl::erase_if(entries_, [&](const auto& entry) { return !files.is_present(entry.first); });
    entries_after_sweep_ = entries_.size();
  }
  arenas_.clear();  // So each goes with the last of its files.
  return offsets_;
}

bool ParsedFiles::is_unchanged(const std::string& path, const ParsedFile& file) const {
  const auto found = entries_.find(path);
  return found != entries_.end() && found->second.file.get() == &file &&
         has_same_stamp(found->second, path);
}

ParsedFiles::File ParsedFiles::open(const std::string& path, const std::string& shown) {
  Entry& entry = entries_[path];
  if (has_same_stamp(entry, path) && entry.file->source->path == shown) return entry.file;

  absl::StatusOr<std::string> bytes = files_.read(path, &entry.stamp);
  File file = bytes.ok() ? update(entry, shown, *std::move(bytes)) : bytes.status();
  if (!file.ok()) entry.stamp.reset();
  if (file.ok() && files_.buffer(path) == nullptr) entry.saved = *file;
  if (entry.file == nullptr) entries_.erase(path);
  return file;
}

ParsedFiles::File ParsedFiles::from_text(const std::string& shown, std::string text) {
  return update(entries_[shown], shown, std::move(text));
}

ParsedFiles::File ParsedFiles::update(Entry& entry, const std::string& shown, std::string text) {
  if (entry.file != nullptr) {
    const SourceFile normalised("", text, 0);
    for (const auto& known : {entry.file, entry.saved}) {
      if (known && known->source->path == shown && known->source->text == normalised.text) {
        return entry.file = known;
      }
    }
  }
  if (!offsets_.has_room(text.size())) {
    return absl::OutOfRangeError("the project's files are larger than 4 GiB together");
  }
  ++parses_;
  auto file = std::make_shared<ParsedFile>();
  file->source = SourceMap(offsets_).add(shown, std::move(text));
  unparsed_.push_back({file, entry.file != nullptr});
  entry.file = std::move(file);
  return entry.file;
}

void ParsedFiles::parse_opened(const Cancellation& cancellation) {
  std::erase_if(unparsed_, [](const Unparsed& each) { return each.file->arena != nullptr; });
  size_t bytes = 0;
  for (const Unparsed& each : unparsed_) bytes += each.file->source->text.size();
  const size_t wanted = std::min(bytes / kLeastBytesPerThread, unparsed_.size());
  const size_t threads = wanted > 1 ? std::min(wanted, available_threads()) : 1;
  while (arenas_.size() < threads) arenas_.push_back(std::make_shared<Arena>());
  run_in_parallel(threads, stack_bytes(max_nesting_), [&](size_t thread) {
    for (size_t i = thread; i < unparsed_.size(); i += threads) {
      cancellation.throw_if_wanted();
      ParsedFile& file = *unparsed_[i].file;
      const bool is_apart = unparsed_[i].replaces_another && unparsed_.size() <= kMostOwnArenas;
      const std::shared_ptr<Arena> arena = is_apart ? std::make_shared<Arena>() : arenas_[thread];
      Diagnostics diagnostics;
      file.syntax = parse(*file.source, max_nesting_, *arena, diagnostics);
      if (salvages_ && diagnostics.has_errors()) {
        file.syntax = salvage(*file.source, max_nesting_, *arena);
      }
      file.diagnostics = diagnostics.all();
      file.arena = arena;
    }
  });
  unparsed_.clear();
}

}  // namespace floe
