#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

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

  [[nodiscard]] Position position(uint32_t offset) const;
  [[nodiscard]] std::string_view text(Span span) const;
  // "FILE:LINE:COLUMN".
  [[nodiscard]] std::string location(Span span) const;

 private:
  std::deque<SourceFile> files_;
};

}  // namespace floe
