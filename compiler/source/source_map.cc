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
std::string normalised(std::string text) {
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  size_t kept = text.find('\r');
  if (kept == std::string::npos) return text;
  for (size_t i = kept; i < text.size(); ++i) {
    const bool is_return = text[i] == '\r';
    if (is_return && text[i + 1] == '\n') continue;
    text[kept++] = is_return ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string bytes, uint32_t base)
    : path(std::move(path)), text(normalised(std::move(bytes))), base(base) {}

void SourceFile::index_lines() const {
  line_starts_.push_back(0);
  for (size_t i = text.find('\n'); i != std::string::npos; i = text.find('\n', i + 1)) {
    line_starts_.push_back(i + 1);
  }
  uint32_t code_points = 0;
  for (size_t i = 0; i <= text.size(); i += kBlockSize) {
    code_points_before_block_.push_back(code_points);
    code_points += count_code_points(std::string_view(text).substr(i, kBlockSize));
  }
}

uint32_t SourceFile::code_points_before(uint32_t index) const {
  const uint32_t in_block = index % kBlockSize;
  return code_points_before_block_[index / kBlockSize] +
         count_code_points(std::string_view(text).substr(index - in_block, in_block));
}

Position SourceFile::position(uint32_t offset) const {
  std::call_once(is_indexed_, &SourceFile::index_lines, this);
  const uint32_t index = offset - base;
  const auto next_line = std::ranges::upper_bound(line_starts_, index);
  const uint32_t begin = *std::prev(next_line);
  const size_t end = next_line == line_starts_.end() ? text.size() : *next_line - 1;
  return {.file = this,
          .line = static_cast<uint32_t>(next_line - line_starts_.begin()),
          .column = code_points_before(index) - code_points_before(begin) + 1,
          .line_text = std::string_view(text).substr(begin, end - begin)};
}

bool SourceMap::has_room(uint64_t bytes) const {
  return *next_base_ + bytes < std::numeric_limits<uint32_t>::max();
}

std::shared_ptr<const SourceFile> SourceMap::add(std::string path, std::string bytes) {
  if (!has_room(bytes.size())) throw std::length_error("the sources exceed 4 GiB");
  auto file = std::make_shared<const SourceFile>(std::move(path), std::move(bytes), *next_base_);
  *next_base_ += file->text.size() + 1;  // The end of a file is a place too.
  include(file);
  return file;
}

void SourceMap::include(std::shared_ptr<const SourceFile> file) {
  const uint32_t base = file->base;
  files_.emplace_hint(files_.end(), base, std::move(file));
}

const SourceFile& SourceMap::file_at(uint32_t offset) const {
  const auto next = files_.upper_bound(offset);
  const bool is_own = next != files_.begin() && std::prev(next)->second->contains({offset, offset});
  return is_own ? *std::prev(next)->second : fallback_->file_at(offset);
}

std::string_view SourceMap::text(Span span) const {
  if (!span.is_located()) return {};
  const SourceFile& file = file_at(span.begin);
  return std::string_view(file.text).substr(span.begin - file.base, span.end - span.begin);
}

std::string SourceMap::location(Span span) const {
  if (!span.is_located()) return "<built-in>";
  const Position start = position(span.begin);
  return start.file->path + ':' + std::to_string(start.line) + ':' + std::to_string(start.column);
}

}  // namespace floe
