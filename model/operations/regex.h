#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string_view>

#include "model/value_arena.h"

namespace floe {

// A regular expression with the syntax and meaning of Python's `re`. Not for use by two threads.
class Regex {
 public:
  static absl::StatusOr<std::unique_ptr<Regex>> compile(std::string_view pattern,
                                                        uint32_t max_steps);
  virtual ~Regex() = default;

  // As re.match(): at the start of the text. Throws LimitExceeded past `max_steps`. Heavy
  // backtracking is also charged to `values`, so that many matches cannot run away either.
  [[nodiscard]] virtual bool matches(std::string_view text, ValueArena& values) const = 0;
};

}  // namespace floe
