#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/compare/link_graph.h"
#include "model/compare/model_pair.h"

namespace floe {

// Which instance of one model is which of the other.
struct Matching {
  static constexpr ModelPair::Node kNone = UINT32_MAX;

  std::vector<ModelPair::Node> partners;  // By node.
  // Null if keys alone have matched all that could be.
  std::unique_ptr<const LinkGraph> graph;
  uint64_t candidates = 0;  // How often an instance was considered. It grows as the links do.
};

// Instances are matched by their index keys. The others are matched among those that one pair has
// made or refers to: first those that are equal, then those that are most alike.
Matching match_instances(const ModelPair& models);

}  // namespace floe
