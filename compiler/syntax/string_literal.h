#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/syntax/token.h"

namespace floe {

// The value of a string token, and where each part of it was written.
class StringLiteral {
 public:
  // Reports the escapes that are wrong, and leaves them out.
  StringLiteral(const Token& token, Diagnostics& diagnostics);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::string take_text() && { return std::move(text_); }
  // The span of the whole token.
  [[nodiscard]] Span span() const { return span_; }
  // Of `part`, which is a view into text().
  [[nodiscard]] Span span_of(std::string_view part) const;

 private:
  class Decoder;

  // From `index` on, the text follows the source at `offset` byte for byte.
  struct Anchor {
    uint32_t index;
    uint32_t offset;
  };

  [[nodiscard]] uint32_t offset_of(size_t index) const;

  std::string text_;
  Span span_;
  uint32_t first_offset_;
  std::vector<Anchor> anchors_;
};

}  // namespace floe
