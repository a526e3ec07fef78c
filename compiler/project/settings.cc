#include "compiler/project/settings.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace floe {

// Boost's INI reader is no use here: it rejects the indented continuation lines of setup.cfg.
std::string find_setting(const std::string& text, std::string_view section, std::string_view key) {
  std::string heading;
  for (const auto line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
    if (line[0] == '[') heading = std::string(absl::StripAsciiWhitespace(line));
    const size_t separator = line.find_first_of("=:");
    if (heading != section || separator == line.npos) continue;
    const auto name = absl::StripTrailingAsciiWhitespace(line.substr(0, separator));
    if (absl::EqualsIgnoreCase(name, {key.data(), key.size()})) {
      return std::string(absl::StripAsciiWhitespace(line.substr(separator + 1)));
    }
  }
  return "";
}

bool means_true(const std::string& value) {
  bool result = false;
  return absl::SimpleAtob(value, &result) && result;
}

}  // namespace floe
