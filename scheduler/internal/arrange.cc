// A depth-first search against the arcs, which places a node once all before it are placed. When
// it meets its own path, it cuts the weakest arc of that cycle and backs up to there.
#include "scheduler/internal/arrange.h"

#include <algorithm>
#include <cstddef>
#include <ranges>

namespace floe::scheduling {
namespace {

// Of a longer cycle only this many arcs are weighed, so that a cut costs O(1).
constexpr size_t kMostArcsWeighed = 64;
constexpr uint32_t kNone = UINT32_MAX;

class Arranger {
 public:
  Arranger(Node nodes, std::span<const Arc> arcs, std::span<const uint32_t> strengths)
      : before_(Digraph(nodes, arcs).reversed()),
        strengths_(strengths),
        places_(nodes, kNone),
        depths_(nodes, kNone),
        followed_(nodes) {}

  void place(Node root) {
    if (places_[root] == kNone) enter(root);
    while (!path_.empty()) {
      const Node node = path_.back();
      if (followed_[node] == before_.successors(node).size()) {
        places_[node] = placed_++;
        leave();
      } else if (const Node next = current_arc(node).node; places_[next] != kNone) {
        ++followed_[node];
      } else if (depths_[next] == kNone) {
        enter(next);
      } else {
        cut_cycle(depths_[next]);
      }
    }
  }

  [[nodiscard]] const std::vector<uint32_t>& places() const { return places_; }

 private:
  [[nodiscard]] Digraph::Successor current_arc(Node node) const {
    return before_.successors(node)[followed_[node]];
  }
  void enter(Node node) {
    depths_[node] = static_cast<uint32_t>(path_.size());
    path_.push_back(node);
  }
  void leave() {
    depths_[path_.back()] = kNone;
    path_.pop_back();
  }
  void cut_cycle(size_t first_depth) {
    const auto cycle =
        std::span(path_).last(std::min(path_.size() - first_depth, kMostArcsWeighed));
    const Node weakest = *std::ranges::min_element(std::views::reverse(cycle), [&](Node a, Node b) {
      return strengths_[current_arc(a).arc] < strengths_[current_arc(b).arc];
    });
    while (path_.back() != weakest) leave();
    ++followed_[weakest];
  }

  Digraph before_;
  std::span<const uint32_t> strengths_;
  std::vector<uint32_t> places_;
  std::vector<uint32_t> depths_;    // On the path.
  std::vector<uint32_t> followed_;  // How many of its arcs are satisfied or cut.
  std::vector<Node> path_;
  uint32_t placed_ = 0;
};

}  // namespace

std::vector<uint32_t> arrange(std::span<const Node> preferred, std::span<const Arc> arcs,
                              std::span<const uint32_t> strengths) {
  Arranger arranger(static_cast<Node>(preferred.size()), arcs, strengths);
  for (const Node node : preferred) arranger.place(node);
  return arranger.places();
}

}  // namespace floe::scheduling
