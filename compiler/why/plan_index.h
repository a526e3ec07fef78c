#pragma once

#include <absl/container/flat_hash_map.h>

#include "compiler/plan/program.h"

namespace floe {

// Finds a node by its site, and the node around it. It reads a body when that is first needed.
class PlanIndex {
 public:
  explicit PlanIndex(const Program& program) : program_(program) {}

  // Null if no node has the site.
  const Node* node_at(Site site);
  // For a node in a body that node_at() has read. Null for its root.
  [[nodiscard]] const Node* user_of(const Node& node) const { return users_.at(&node); }

 private:
  void read(const Body& body);

  const Program& program_;
  absl::flat_hash_map<const Node*, const Node*> users_;
  absl::flat_hash_map<Site, const Node*> nodes_;
};

}  // namespace floe
