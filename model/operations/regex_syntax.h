#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

namespace floe {

// Rewrites a pattern of Python's `re` into one that means the same to PCRE2 with UTF and UCP. The
// two dialects look alike but differ in many corners, so the pattern is read in full: what Python
// refuses is refused, and nothing reaches PCRE2 that it could read in its own way.
absl::StatusOr<std::string> translate_regex(std::string_view python_pattern);

}  // namespace floe
