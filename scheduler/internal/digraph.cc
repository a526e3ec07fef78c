#include "scheduler/internal/digraph.h"

#include <algorithm>
#include <numeric>

namespace floe::scheduling {
namespace {

constexpr uint32_t kUnset = UINT32_MAX;

}  // namespace

Digraph::Digraph(Node nodes, std::span<const Arc> arcs)
    : starts_(nodes + size_t{1}), successors_(arcs.size()) {
  for (const Arc& arc : arcs) ++starts_[arc.from];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (auto arc = static_cast<uint32_t>(arcs.size()); arc-- > 0;) {
    successors_[--starts_[arcs[arc].from]] = {arcs[arc].to, arc};
  }
}

Digraph Digraph::reversed() const {
  std::vector<Arc> arcs(successors_.size());
  for (Node node = 0; node < size(); ++node) {
    for (const Successor& successor : successors(node))
      arcs[successor.arc] = {successor.node, node};
  }
  return {size(), arcs};
}

// Tarjan's algorithm, on a stack of its own.
std::vector<uint32_t> Digraph::components() const {
  struct Visit {
    Node node;
    uint32_t order;
    uint32_t next;  // The successor to look at.
  };
  std::vector<uint32_t> component(size(), kUnset);
  std::vector<uint32_t> low(size(), kUnset);  // The earliest visit that the node leads back to.
  std::vector<Node> unassigned;
  std::vector<Visit> path;
  uint32_t visits = 0;
  uint32_t found = 0;
  const auto enter = [&](Node node) {
    low[node] = visits;
    path.push_back({node, visits++, starts_[node]});
    unassigned.push_back(node);
  };

  for (Node root = size(); root-- > 0;) {
    if (low[root] == kUnset) enter(root);
    while (!path.empty()) {
      Visit& visit = path.back();
      if (visit.next < starts_[visit.node + 1]) {
        const Node successor = successors_[visit.next].node;
        if (low[successor] == kUnset) {
          enter(successor);  // This arc is looked at again afterwards.
          continue;
        }
        if (component[successor] == kUnset) {
          low[visit.node] = std::min(low[visit.node], low[successor]);
        }
        ++visit.next;
        continue;
      }
      if (low[visit.node] == visit.order) {
        for (; component[visit.node] == kUnset; unassigned.pop_back()) {
          component[unassigned.back()] = found;
        }
        ++found;
      }
      path.pop_back();
    }
  }
  for (uint32_t& number : component) number = found - 1 - number;  // Sinks were found first.
  return component;
}

std::vector<bool> Digraph::reachable(std::span<const Node> sources) const {
  std::vector<bool> reached(size());
  std::vector<Node> pending(sources.begin(), sources.end());
  while (!pending.empty()) {
    const Node node = pending.back();
    pending.pop_back();
    if (reached[node]) continue;
    reached[node] = true;
    for (const Successor& successor : successors(node)) pending.push_back(successor.node);
  }
  return reached;
}

std::vector<uint32_t> Digraph::shortest_path(Node from, Node to) const {
  struct Predecessor {
    Node node = kUnset;
    uint32_t arc = kUnset;
  };
  std::vector<Predecessor> reached_by(size());
  std::vector<Node> queue{from};
  for (size_t next = 0; next < queue.size(); ++next) {
    const Node node = queue[next];
    for (const Successor& successor : successors(node)) {
      if (reached_by[successor.node].node != kUnset) continue;
      reached_by[successor.node] = {node, successor.arc};
      queue.push_back(successor.node);
    }
  }
  std::vector<uint32_t> path;
  for (Node node = to; node != from; node = reached_by[node].node) {
    path.push_back(reached_by[node].arc);
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace floe::scheduling
