#include "compiler/check/fix_files.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/system/exit_status.h"
#include "compiler/system/files.h"
#include "compiler/system/output_file.h"

namespace floe {
namespace {

namespace fs = std::filesystem;

// The edits of one file, by their offsets in its text as it was checked.
struct FileEdits {
  const SourceFile* source = nullptr;
  std::multimap<Span, std::string> edits;
  std::set<std::pair<Span, std::string>> distinct;

  [[nodiscard]] bool overlaps(Span span) const {
    const auto next = edits.lower_bound(span);
    return (next != edits.end() && next->first.begin < span.end) ||
           (next != edits.begin() && span.begin < std::prev(next)->first.end);
  }

  // Several findings may ask for the same edit, such as an import.
  bool add(const Fix& fix, uint32_t base) {
    const auto place = [&](const Fix::Edit& edit) {
      return Span{edit.span.begin - base, edit.span.end - base};
    };
    if (distinct.contains({place(fix.edits.front()), fix.edits.front().text})) return true;
    if (std::ranges::any_of(fix.edits, [&](const auto& edit) { return overlaps(place(edit)); })) {
      return false;
    }
    for (const Fix::Edit& edit : fix.edits) {
      edits.emplace(place(edit), edit.text);
      distinct.emplace(place(edit), edit.text);
    }
    return true;
  }
};

// The checked text lacks the byte order mark of `bytes`, and the "\r" of each "\r\n".
std::string edited(std::string_view bytes, const FileEdits& file) {
  const std::string_view line_end = bytes.find("\r\n") == bytes.npos ? "\n" : "\r\n";
  std::string result;
  size_t copied = 0;
  size_t index = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  uint32_t offset = 0;
  const auto index_of = [&](uint32_t wanted) {
    for (; offset < wanted; ++offset) index += bytes.substr(index).starts_with("\r\n") ? 2 : 1;
    return index;
  };
  for (const auto& [span, text] : file.edits) {
    result += bytes.substr(copied, index_of(span.begin) - copied);
    result += absl::StrReplaceAll(text, {{"\n", std::string(line_end)}});
    copied = index_of(span.end);
  }
  return result.append(bytes.substr(copied));
}

}  // namespace

size_t fix_files(std::span<const CheckResult> results, std::set<fs::path>& changed) {
  std::map<fs::path, FileEdits> files;
  size_t fixes = 0;
  for (const CheckResult& result : results) {
    for (const Finding& finding : result.findings) {
      if (!finding.fix || !finding.fix->is_certain) continue;
      const SourceFile& source =
          *result.sources.position(finding.fix->edits.front().span.begin).file;
      FileEdits& file = files[fs::weakly_canonical(result.root / source.path)];
      file.source = &source;
      fixes += file.add(*finding.fix, source.base) ? 1 : 0;
    }
  }
  for (const auto& [path, file] : files) {
    const absl::StatusOr<std::string> bytes = read_bytes(path);
    if (!bytes.ok() || SourceFile("", *bytes, 1).text != file.source->text) {
      throw CommandError(fmt::format("`{}` changed while it was checked", path.native()),
                         "run the command again");
    }
    OutputFile output(path);
    output.sink()(edited(*bytes, file));
    output.commit();
    changed.insert(path);
  }
  return fixes;
}

}  // namespace floe
