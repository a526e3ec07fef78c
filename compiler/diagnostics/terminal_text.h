#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace floe {

// Text that a terminal shows as it is.
struct TerminalText {
  std::string text;
  size_t width = 0;  // In cells.
};

// A tab becomes four spaces. Control characters, changes of writing direction and bytes that are
// not UTF-8 become visible signs.
TerminalText for_terminal(std::string_view line);

}  // namespace floe
