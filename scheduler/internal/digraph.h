#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace floe::scheduling {

using Node = uint32_t;

struct Arc {
  Node from;
  Node to;

  bool operator==(const Arc&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const Arc& arc) {
    return Hash::combine(std::move(hash), arc.from, arc.to);
  }
};

// An immutable directed graph in two arrays. Every operation is linear and none recurses.
class Digraph {
 public:
  struct Successor {
    Node node;
    uint32_t arc;  // Its index among the arcs that the graph was built from.
  };

  Digraph() = default;
  Digraph(Node nodes, std::span<const Arc> arcs);

  [[nodiscard]] Node size() const { return static_cast<Node>(starts_.size() - 1); }
  [[nodiscard]] std::span<const Successor> successors(Node node) const {
    return std::span(successors_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

  [[nodiscard]] Digraph reversed() const;
  // Each node's strongly connected component. No arc leads to a lower component, and a graph
  // without arcs is numbered in the order of its nodes.
  [[nodiscard]] std::vector<uint32_t> components() const;
  // For each node, whether it is one of `sources` or a path leads to it from one.
  [[nodiscard]] std::vector<bool> reachable(std::span<const Node> sources) const;
  // The arcs of a shortest path, which must exist. Empty if `from` is `to`.
  [[nodiscard]] std::vector<uint32_t> shortest_path(Node from, Node to) const;

 private:
  std::vector<uint32_t> starts_{0};  // By node, where its successors begin; then their end.
  std::vector<Successor> successors_;
};

}  // namespace floe::scheduling
