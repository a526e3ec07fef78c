#include "compiler/diagnostics/suggest.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"

namespace floe {
namespace {

// Longer names get no suggestion, because the distance is quadratic.
constexpr size_t kLongestName = 200;

// The distances from one name to others, in insertions, deletions, replacements and swaps of
// neighbours. Case makes no difference.
class EditDistance {
 public:
  explicit EditDistance(std::string_view name) : name_(name), cells_(3 * (name.size() + 1)) {}

  // Once it is certain to be over `limit`, it gives any number that is.
  size_t to(std::string_view other, size_t limit) {
    // Names in one namespace start alike, and that part can be long.
    const char* a = other.data();
    const char* b = name_.data();
    size_t height = other.size();
    size_t width = name_.size();
    for (; height != 0 && width != 0 && *a == *b; ++a, ++b, --height) --width;

    size_t* row = cells_.data();
    size_t* above = row + width + 1;
    size_t* two_above = above + width + 1;
    for (size_t j = 0; j <= width; ++j) row[j] = j;
    for (size_t i = 1; i <= height; ++i) {
      two_above = std::exchange(above, std::exchange(row, two_above));
      size_t least = row[0] = i;
      for (size_t j = 1; j <= width; ++j) {
        size_t cost = above[j - 1] + (is_same(a[i - 1], b[j - 1]) ? 0 : 1);
        if (above[j] < cost) cost = above[j] + 1;
        if (row[j - 1] < cost) cost = row[j - 1] + 1;
        if (i > 1 && j > 1 && two_above[j - 2] + 1 < cost && is_same(a[i - 1], b[j - 2]) &&
            is_same(a[i - 2], b[j - 1])) {
          cost = two_above[j - 2] + 1;
        }
        row[j] = cost;
        if (cost < least) least = cost;
      }
      if (least > limit) return least;
    }
    return row[width];
  }

 private:
  static bool is_same(char left, char right) {
    return left == right || ((left ^ right) == ' ' && absl::ascii_isalpha(left));
  }

  std::string_view name_;
  std::vector<size_t> cells_;  // Three rows of the table.
};

// A shared namespace is no evidence of a slip: `std::foo` is not near `std::len`.
std::string_view last_segment(std::string_view name) { return name.substr(name.rfind(':') + 1); }

}  // namespace

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates) {
  if (typed.size() > kLongestName) return "";
  const size_t tolerance = (last_segment(typed).size() + 1) / 3;
  std::optional<std::pair<size_t, std::string_view>> best;
  EditDistance distance(typed);
  for (const std::string_view candidate : candidates) {
    const size_t gap =
        std::max(typed.size(), candidate.size()) - std::min(typed.size(), candidate.size());
    if (candidate == typed || gap > tolerance) continue;
    const std::pair match(distance.to(candidate, best ? best->first : tolerance), candidate);
    if (match.first <= tolerance && (!best || match < *best)) best = match;
  }
  return best ? "did you mean `" + std::string(best->second) + "`?" : "";
}

}  // namespace floe
