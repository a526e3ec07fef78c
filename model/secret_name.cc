#include "model/secret_name.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <string>

namespace floe {
namespace {

constexpr auto kWords = std::to_array<std::string_view>(
    {"passphrase", "passwd", "password", "privatekey", "privkey", "secret", "token"});
// These begin as one of those words does, and mean something else.
constexpr auto kOtherWords =
    std::to_array<std::string_view>({"secretaria", "secretary", "tokenise", "tokenize"});

}  // namespace

bool is_secret_name(std::string_view name) {
  std::string letters;
  for (const char next : name) {
    if (absl::ascii_isalpha(next)) {
      letters += absl::ascii_tolower(next);
    }
  }
  for (std::string_view rest = letters; !rest.empty(); rest.remove_prefix(1)) {
    const auto comes_next = [&](std::string_view word) { return rest.starts_with(word); };
    if (std::ranges::any_of(kWords, comes_next) && std::ranges::none_of(kOtherWords, comes_next)) {
      return true;
    }
  }
  return false;
}

}  // namespace floe
