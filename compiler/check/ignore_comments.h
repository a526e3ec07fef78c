#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>
#include <vector>

#include "compiler/source/source_map.h"

namespace floe {

// Reads `# floe: ignore[a, b]`, at the end of a line or alone on the line above. A string in triple
// quotes counts as one line.
class IgnoreComments {
 public:
  bool turn_off(std::string_view warning, const SourceFile& file, uint32_t offset);

 private:
  // In order. None if the file has no such comment.
  const std::vector<Span>& long_strings(const SourceFile& file);

  absl::flat_hash_map<const SourceFile*, std::vector<Span>> long_strings_;
};

}  // namespace floe
