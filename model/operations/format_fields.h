#pragma once

#include <optional>
#include <string_view>

namespace floe {

// A part of a format string, as Python's `string.Formatter.parse` gives it. All views are into
// that.
struct FormatPiece {
  struct Field {
    std::string_view name;
    std::string_view conversion;  // One character, or none.
    std::string_view spec;
  };

  std::string_view text;
  std::optional<Field> field{};  // A doubled brace ends a piece, which then has none.
  const char* error = nullptr;   // Then the rest of the piece means nothing.
};

// `format` must not be empty.
FormatPiece take_format_piece(std::string_view& format);

// Removes the first `size` bytes, or all if there are fewer, and gives them.
std::string_view take_prefix(std::string_view& text, size_t size);

}  // namespace floe
