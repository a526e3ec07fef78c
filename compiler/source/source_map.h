#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"

namespace floe {

struct SourceFile {
  std::string path;  // As messages show it.
  std::string text;  // Without a byte order mark, and with "\n" for every line end.
  uint32_t base;     // The offset of the first byte.
};

struct Position {
  const SourceFile* file;
  uint32_t line;    // From 1.
  uint32_t column;  // From 1, in code points.
  std::string_view line_text;
};

// Owns the text of every file of one compile.
class SourceMap {
 public:
  // The result lives as long as the map.
  const SourceFile& add(std::string path, std::string bytes);

  // Whether a file of this size still fits: offsets have 32 bits.
  [[nodiscard]] bool has_room(uint64_t bytes) const;

  // `offset` is in a file or at its end. The cost is logarithmic, however long the line.
  [[nodiscard]] Position position(uint32_t offset) const;
  [[nodiscard]] std::string_view text(Span span) const;
  // "FILE:LINE:COLUMN".
  [[nodiscard]] std::string location(Span span) const;

 private:
  struct IndexedFile {
    SourceFile file;
    std::vector<uint32_t> line_starts;
    std::vector<uint32_t> code_points_before_block;

    [[nodiscard]] uint32_t code_points_before(uint32_t index) const;
  };

  [[nodiscard]] const IndexedFile& file_at(uint32_t offset) const;

  std::deque<IndexedFile> files_;
  uint32_t next_base_ = 1;
};

}  // namespace floe
