#include "model/compare/alignment.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace floe {
namespace {

using Place = std::pair<size_t, size_t>;

constexpr int kMostDepth = 16;
constexpr size_t kNone = SIZE_MAX;

class Aligner {
 public:
  Aligner(std::span<const uint64_t> left, std::span<const uint64_t> right)
      : left_(left), right_(right) {}

  std::vector<Place> run() && {
    align({0, 0}, {left_.size(), right_.size()}, 0);
    return std::move(shared_);
  }

 private:
  void align(Place begin, Place end, int depth) {
    const auto has_both = [&] { return begin.first < end.first && begin.second < end.second; };
    while (has_both() && left_[begin.first] == right_[begin.second]) {
      shared_.emplace_back(begin.first++, begin.second++);
    }
    const size_t last = end.first;
    while (has_both() && left_[end.first - 1] == right_[end.second - 1]) {
      end = {end.first - 1, end.second - 1};
    }
    if (has_both() && depth < kMostDepth) {
      const std::vector<Place> anchors = longest_rising(unique_items(begin, end));
      for (const Place& anchor : anchors) {
        align(begin, anchor, depth + 1);
        shared_.push_back(anchor);
        begin = {anchor.first + 1, anchor.second + 1};
      }
      if (!anchors.empty()) align(begin, end, depth + 1);
    }
    while (end.first < last) shared_.emplace_back(end.first++, end.second++);
  }

  // In the order of the left side.
  [[nodiscard]] std::vector<Place> unique_items(Place begin, Place end) const {
    struct Seen {
      size_t on_left = 0;
      size_t on_right = 0;
      size_t right_place = 0;
    };
    absl::flat_hash_map<uint64_t, Seen> seen;
    for (size_t i = begin.first; i < end.first; ++i) ++seen[left_[i]].on_left;
    for (size_t i = begin.second; i < end.second; ++i) {
      Seen& item = seen[right_[i]];
      ++item.on_right;
      item.right_place = i;
    }
    std::vector<Place> places;
    for (size_t i = begin.first; i < end.first; ++i) {
      const Seen& item = seen[left_[i]];
      if (item.on_left == 1 && item.on_right == 1) places.emplace_back(i, item.right_place);
    }
    return places;
  }

  static std::vector<Place> longest_rising(const std::vector<Place>& places) {
    std::vector<size_t> ends;  // Where the best run of each length ends.
    std::vector<size_t> before(places.size());
    for (size_t i = 0; i < places.size(); ++i) {
      const auto end = std::ranges::lower_bound(ends, places[i].second, {},
                                                [&](size_t at) { return places[at].second; });
      before[i] = end == ends.begin() ? kNone : end[-1];
      (end == ends.end() ? ends.emplace_back() : *end) = i;
    }
    std::vector<Place> run;
    for (size_t i = ends.empty() ? kNone : ends.back(); i != kNone; i = before[i]) {
      run.push_back(places[i]);
    }
    std::ranges::reverse(run);
    return run;
  }

  std::span<const uint64_t> left_;
  std::span<const uint64_t> right_;
  std::vector<Place> shared_;
};

}  // namespace

std::vector<Place> align(std::span<const uint64_t> left, std::span<const uint64_t> right) {
  return Aligner(left, right).run();
}

}  // namespace floe
