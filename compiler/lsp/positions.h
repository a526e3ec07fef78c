#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "compiler/lsp/json.h"

namespace floe::lsp {

// What the protocol counts within a line.
enum class Encoding : uint8_t { kUtf8, kUtf16, kUtf32 };

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// Both count from 0.
struct LinePosition {
  uint32_t line = 0;
  uint32_t character = 0;

  static LinePosition from(const JsonView& json) {
    return {json["line"].count(), json["character"].count()};
  }
  [[nodiscard]] Json json() const {
    return Json::object({{"line", line}, {"character", character}});
  }
};

inline Json range_json(LinePosition start, LinePosition end) {
  return Json::object({{"start", start.json()}, {"end", end.json()}});
}

// The units that the text takes.
uint32_t width_of(std::string_view text, Encoding encoding);

// In bytes. A line ends with "\n", "\r\n" or "\r". A position past the end of its line or of the
// text means that end, and one inside a character means its start.
size_t offset_at(std::string_view text, LinePosition position, Encoding encoding);

}  // namespace floe::lsp
