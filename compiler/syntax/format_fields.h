#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace floe {

// A format string, cut as Python's `string.Formatter.parse` cuts it. All views are into it.
struct FormatPieces {
  struct Field {
    std::string_view name;
    std::string_view conversion;  // One character, or none.
    std::string_view spec;
  };
  // A doubled brace ends a piece, which then has no field.
  struct Piece {
    std::string_view text;
    std::optional<Field> field;
  };
  std::vector<Piece> pieces;
  const char* error = nullptr;  // What is wrong after the last piece.
};

FormatPieces split_format(std::string_view format);

}  // namespace floe
