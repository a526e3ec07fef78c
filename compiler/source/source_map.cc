#include "compiler/source/source_map.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace floe {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
// Finding a column scans at most two blocks.
constexpr uint32_t kBlockSize = 256;

uint32_t count_code_points(std::string_view text) {
  uint32_t count = 0;
  for (const char byte : text) count += (byte & 0xC0) != 0x80 ? 1 : 0;
  return count;
}

// As Python reads a text file: "\r\n" and a lone "\r" both end a line.
void normalise_line_ends(std::string& text) {
  size_t kept = text.find('\r');
  if (kept == std::string::npos) return;
  for (size_t i = kept; i < text.size(); ++i) {
    const bool is_return = text[i] == '\r';
    if (is_return && text[i + 1] == '\n') continue;
    text[kept++] = is_return ? '\n' : text[i];
  }
  text.resize(kept);
}

}  // namespace

bool SourceMap::has_room(uint64_t bytes) const {
  return next_base_ + bytes < std::numeric_limits<uint32_t>::max();
}

const SourceFile& SourceMap::add(std::string path, std::string bytes) {
  if (!has_room(bytes.size())) throw std::length_error("the sources exceed 4 GiB");
  if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
  normalise_line_ends(bytes);

  IndexedFile& indexed = files_.emplace_back();
  indexed.file = {std::move(path), std::move(bytes), next_base_};
  const std::string_view text = indexed.file.text;
  next_base_ += text.size() + 1;  // The end of a file is a place too.

  indexed.line_starts.push_back(0);
  for (size_t i = text.find('\n'); i != std::string_view::npos; i = text.find('\n', i + 1)) {
    indexed.line_starts.push_back(i + 1);
  }
  uint32_t code_points = 0;
  for (size_t i = 0; i <= text.size(); i += kBlockSize) {
    indexed.code_points_before_block.push_back(code_points);
    code_points += count_code_points(text.substr(i, kBlockSize));
  }
  return indexed.file;
}

uint32_t SourceMap::IndexedFile::code_points_before(uint32_t index) const {
  const uint32_t in_block = index % kBlockSize;
  return code_points_before_block[index / kBlockSize] +
         count_code_points(std::string_view(file.text).substr(index - in_block, in_block));
}

const SourceMap::IndexedFile& SourceMap::file_at(uint32_t offset) const {
  return *std::prev(std::ranges::partition_point(
      files_, [offset](const IndexedFile& indexed) { return indexed.file.base <= offset; }));
}

Position SourceMap::position(uint32_t offset) const {
  const IndexedFile& indexed = file_at(offset);
  const std::string_view text = indexed.file.text;
  const std::vector<uint32_t>& starts = indexed.line_starts;
  const uint32_t index = offset - indexed.file.base;
  const auto next_line = std::ranges::upper_bound(starts, index);
  const uint32_t begin = *std::prev(next_line);
  const size_t end = next_line == starts.end() ? text.size() : *next_line - 1;
  return {.file = &indexed.file,
          .line = static_cast<uint32_t>(next_line - starts.begin()),
          .column = indexed.code_points_before(index) - indexed.code_points_before(begin) + 1,
          .line_text = text.substr(begin, end - begin)};
}

std::string_view SourceMap::text(Span span) const {
  if (!span.is_located()) return {};
  const SourceFile& file = file_at(span.begin).file;
  return std::string_view(file.text).substr(span.begin - file.base, span.end - span.begin);
}

std::string SourceMap::location(Span span) const {
  if (!span.is_located()) return "<built-in>";
  const Position start = position(span.begin);
  return start.file->path + ':' + std::to_string(start.line) + ':' + std::to_string(start.column);
}

}  // namespace floe
