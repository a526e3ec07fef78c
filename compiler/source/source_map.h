#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

namespace floe {

class SourceFile;

struct Position {
  const SourceFile* file;
  uint32_t line;    // From 1.
  uint32_t column;  // From 1, in code points.
  std::string_view line_text;
};

// It never changes, so compiles can share it.
class SourceFile {
 public:
  SourceFile(std::string path, std::string bytes, uint32_t base);

  // `offset` is in the file or at its end. But for the first call, the cost is logarithmic, however
  // long the line.
  [[nodiscard]] Position position(uint32_t offset) const;
  [[nodiscard]] bool contains(Span span) const { return span.begin - base <= text.size(); }
  [[nodiscard]] std::string_view text_of(Span span) const {
    return std::string_view(text).substr(span.begin - base, span.end - span.begin);
  }
  [[nodiscard]] std::string_view text_from(uint32_t offset) const {
    return std::string_view(text).substr(offset - base);
  }
  [[nodiscard]] bool has_line_end(Span span) const {
    return text_of(span).find('\n') != std::string_view::npos;
  }

  const std::string path;  // As messages show it.
  const std::string text;  // Without a byte order mark, and with "\n" for every line end.
  const uint32_t base;     // The offset of the first byte.

 private:
  void index_lines() const;
  [[nodiscard]] uint32_t code_points_before(uint32_t index) const;

  mutable std::once_flag is_indexed_;
  mutable std::vector<uint32_t> line_starts_;
  mutable std::vector<uint32_t> code_points_before_block_;
};

// The files of one compile. A copy gives new files other offsets than the original ever does, so
// either may include a file of the other, and its spans hold in both.
class SourceMap {
 public:
  std::shared_ptr<const SourceFile> add(std::string path, std::string bytes);
  void include(std::shared_ptr<const SourceFile> file);
  void exclude(const SourceFile& file) { files_.erase(file.base); }
  // As if it included each file of `other`.
  void fall_back_on(std::shared_ptr<const SourceMap> other) { fallback_ = std::move(other); }
  // Whether a file of this size still fits: offsets have 32 bits.
  [[nodiscard]] bool has_room(uint64_t bytes) const;

  [[nodiscard]] Position position(uint32_t offset) const {
    return file_at(offset).position(offset);
  }
  [[nodiscard]] std::string_view text(Span span) const;
  // "FILE:LINE:COLUMN".
  [[nodiscard]] std::string location(Span span) const;

 private:
  [[nodiscard]] const SourceFile& file_at(uint32_t offset) const;

  std::map<uint32_t, std::shared_ptr<const SourceFile>> files_;  // By base.
  std::shared_ptr<const SourceMap> fallback_;
  std::shared_ptr<uint32_t> next_base_ = std::make_shared<uint32_t>(1);
};

}  // namespace floe
