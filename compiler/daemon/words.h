#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace floe::daemon {

// Words hold no null byte, as they come from a command line or an environment.
using Words = std::vector<std::string>;

// As exec takes them, with a null pointer at the end.
inline std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace floe::daemon
