#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/wording.h"

namespace floe {

struct Line {
  uint8_t depth;
  char sign;  // `+`, `-`, `~`, or a space for what has not changed.
  std::string text;

  bool operator==(const Line&) const = default;
};

using Lines = std::vector<Line>;

inline char sign_of(Side side) { return side == kLeft ? '-' : '+'; }

// These tell of one field, from depth 0.
Lines lines_of_change(Wording& wording, const FieldChange& change);
Lines lines_of_value(Wording& wording, Side side, std::string_view name, Value value);

}  // namespace floe
