#pragma once

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace floe::lsp {

// How well a name fits what was typed, the best first. Case does not count.
enum class Match : uint8_t { kWhole, kStart, kPart, kScattered, kNone };

inline Match match(std::string_view name, std::string_view typed) {
  const auto is_same = [](char left, char right) {
    return absl::ascii_tolower(left) == absl::ascii_tolower(right);
  };
  size_t found = 0;
  for (const char letter : name) {
    found += found < typed.size() && is_same(letter, typed[found]) ? 1 : 0;
  }
  if (found < typed.size()) return Match::kNone;
  if (name.size() == typed.size()) return Match::kWhole;
  const auto* at = std::ranges::search(name, typed, is_same).begin();
  return at == name.begin() ? Match::kStart : at != name.end() ? Match::kPart : Match::kScattered;
}

}  // namespace floe::lsp
