#include "compiler/diagnostics/suggest.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

namespace floe {
namespace {

// Longer names get no suggestion, because the distance is quadratic.
constexpr size_t kLongestName = 200;

// Insertions, deletions, replacements and swaps of neighbours. Case makes no difference.
size_t edit_distance(std::string_view a, std::string_view b) {
  // Names in one namespace start alike, and that part can be long.
  const size_t shared = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  const auto same = [&](size_t i, size_t j) {
    return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]);
  };
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> above = row;
  std::vector<size_t> two_above = row;
  for (size_t i = 1; i <= a.size(); ++i) {
    std::swap(two_above, above);
    std::swap(above, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// A shared namespace is no evidence of a slip: `std::foo` is not near `std::len`.
std::string_view last_segment(std::string_view name) { return name.substr(name.rfind(':') + 1); }

}  // namespace

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates) {
  if (typed.size() > kLongestName) return "";
  const size_t tolerance = (last_segment(typed).size() + 1) / 3;
  std::optional<std::pair<size_t, std::string_view>> best;
  for (const std::string_view candidate : candidates) {
    const size_t gap =
        std::max(typed.size(), candidate.size()) - std::min(typed.size(), candidate.size());
    if (candidate == typed || gap > tolerance) continue;
    const std::pair match(edit_distance(typed, candidate), candidate);
    if (match.first <= tolerance && (!best || match < *best)) best = match;
  }
  return best ? "did you mean `" + std::string(best->second) + "`?" : "";
}

}  // namespace floe
