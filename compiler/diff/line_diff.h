#pragma once

#include <vector>

#include "compiler/diff/field_lines.h"
#include "compiler/diff/wording.h"

namespace floe {

// Adds the lines that differ at depth 1, with a few of those around them. White space in a line
// that differs is made visible.
void add_line_diff(std::vector<TextLine> before, std::vector<TextLine> after, Lines& lines);

}  // namespace floe
