#include "model/secret_name.h"

#include <absl/container/inlined_vector.h>
#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace floe {
namespace {

constexpr auto kWords = std::to_array<std::string_view>(
    {"passphrase", "passwd", "password", "privatekey", "privkey", "secret", "token"});
// These begin as one of those words does, and mean something else.
constexpr auto kOtherWords =
    std::to_array<std::string_view>({"secretaria", "secretary", "tokenise", "tokenize"});

// A bit for each letter that the text has, in either case. Other bytes may set some too.
constexpr uint32_t letters_in(std::string_view text) {
  uint32_t letters = 0;
  for (const char next : text) {
    letters |= uint32_t{1} << (next & 31);
  }
  return letters;
}

constexpr auto kLettersOfWords = [] {
  std::array<uint32_t, kWords.size()> letters{};
  std::ranges::transform(kWords, letters.begin(), letters_in);
  return letters;
}();

}  // namespace

bool is_secret_name(std::string_view name) {
  // The evaluator asks this of each key, and most lack a letter of every word.
  const uint32_t present = letters_in(name);
  if (std::ranges::all_of(kLettersOfWords, [&](uint32_t word) { return (word & ~present) != 0; })) {
    return false;
  }
  absl::InlinedVector<char, 64> letters;
  for (const char next : name) {
    if (absl::ascii_isalpha(next)) {
      letters.push_back(absl::ascii_tolower(next));
    }
  }
  for (std::string_view rest(letters.data(), letters.size()); !rest.empty();
       rest.remove_prefix(1)) {
    const auto comes_next = [&](std::string_view word) {
      return rest.front() == word.front() && rest.starts_with(word);
    };
    if (std::ranges::any_of(kWords, comes_next) && std::ranges::none_of(kOtherWords, comes_next)) {
      return true;
    }
  }
  return false;
}

}  // namespace floe
