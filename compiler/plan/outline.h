#pragma once

#include <string>
#include <vector>

#include "compiler/project/parsed_files.h"

namespace floe {

// All of a file that the plan of another file can depend on: what it defines, without any body.
struct Outline {
  explicit Outline(const ParsedFile& file);

  std::string text;
  std::vector<Span> spans;  // Two outlines with the same text have theirs side by side.
  std::string variables;    // The top-level variables, which are no part of `text`.
};

}  // namespace floe
