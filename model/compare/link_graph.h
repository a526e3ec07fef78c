#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "model/compare/model_pair.h"

namespace floe {

// Two models as one graph, in which every reference can be followed both ways.
class LinkGraph {
 public:
  using Node = ModelPair::Node;
  struct Link {
    static constexpr uint32_t kMade = 0;  // From a creator, or else from the top level.

    Node to;
    uint32_t role;   // Stands for the column and the direction.
    uint32_t place;  // Stands for where in the column it is, as far as order counts.
  };

  explicit LinkGraph(const ModelPair& models);

  // A hash of the node's entity and its values, without the instances that it refers to.
  [[nodiscard]] uint64_t content(Node node) const { return contents_[node]; }
  [[nodiscard]] std::span<const Link> links(Node node) const {
    return std::span(links_).subspan(starts_[node], starts_[node + 1] - starts_[node]);
  }

  // One round of colour refinement: the node's colour, mixed with those of its neighbours.
  [[nodiscard]] uint64_t refined(Node node, std::span<const uint64_t> colours) const;

  // Whether refinement finds the models the same but for ids. That fails to tell them apart only if
  // no instance's surroundings do, as with one ring of six twins and two rings of three.
  [[nodiscard]] bool has_equal_halves() const;

 private:
  template <typename Visit>
  void for_each_link(const Visit& visit) const;
  void hash_contents();

  const ModelPair& models_;
  bool knows_creators_;
  std::vector<uint64_t> contents_;
  std::vector<size_t> starts_;
  std::vector<Link> links_;
};

}  // namespace floe
