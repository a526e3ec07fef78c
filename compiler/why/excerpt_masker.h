#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "compiler/source/source_map.h"
#include "compiler/why/masker.h"

namespace floe {

// Masks the literals that a search for a secret's value would miss: a string that spells one with
// escapes, and a number of few digits.
class ExcerptMasker {
 public:
  // `masker` must outlive it.
  ExcerptMasker(const Masker& masker, uint32_t max_nesting)
      : masker_(masker), max_nesting_(max_nesting) {}

  // Marks a literal that is known to be a secret, whatever its name.
  void add(const SourceFile& file, Span literal);
  // `excerpt` points into the file's text.
  std::string mask(const SourceFile& file, std::string_view excerpt);

 private:
  using Ranges = std::map<size_t, size_t>;  // By the index at which each ends, where it begins.

  Ranges& ranges_in(const SourceFile& file);
  [[nodiscard]] bool spells_secret(std::string_view string) const;

  const Masker& masker_;
  uint32_t max_nesting_;
  std::map<const SourceFile*, Ranges> ranges_;
};

}  // namespace floe
