#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <string>
#include <string_view>

namespace floe {

// What a compile prints. It is held back, because only the last attempt should show it.
class Transcript {
 public:
  void append(std::string_view text) { held_ += text; }
  [[nodiscard]] size_t size() const { return held_.size(); }

  // Gives what is held, to be shown now, but for lines that an earlier attempt has shown.
  std::string take();
  // Drops what is held, before another attempt or because it must not be seen.
  void discard();
  // Lets lines be shown again, as a prompt must be.
  void forget_shown() { repeatable_.clear(); }

 private:
  using Counts = absl::flat_hash_map<std::string, size_t>;

  std::string held_;
  std::string taken_;  // In this attempt, with the lines that were left out.
  Counts repeatable_;  // The lines of earlier attempts that this one has not yet repeated.
};

}  // namespace floe
