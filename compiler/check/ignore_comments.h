#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "compiler/check/finding.h"
#include "compiler/project/parsed_files.h"

namespace floe {

// The comments `# floe: ignore[a, b]` and `# floe: ignore-file[a, b]` of one file.
//
// Alone on its line, the first covers the next line of code, and all of each statement or
// definition that starts there. After code it covers that line, and all of each statement that
// starts or ends there, but no block.
class IgnoreComments {
 public:
  // It reports each comment that it cannot understand.
  IgnoreComments(const ParsedFile& file, Findings& findings);

  [[nodiscard]] bool turn_off(Lint lint, uint32_t offset) const;

 private:
  std::array<std::vector<Span>, kLintNames.size()> ignored_;  // By lint, in order and apart.
};

}  // namespace floe
