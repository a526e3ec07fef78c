#include "compiler/why/plan_index.h"

#include <vector>

namespace floe {

const Node* PlanIndex::node_at(Site site) {
  if (const Body* body = program_.body_around(site)) read(*body);
  const auto found = nodes_.find(site);
  return found == nodes_.end() ? nullptr : found->second;
}

void PlanIndex::read(const Body& body) {
  if (!users_.try_emplace(body.root, nullptr).second) return;
  for (std::vector<const Node*> stack = {body.root}; !stack.empty();) {
    const Node* node = stack.back();
    stack.pop_back();
    // Of nodes that share a site, the innermost is the one in the text.
    if (node->site >= body.first_site) nodes_[node->site] = node;
    for (const Node* operand : node->operands) {
      if (users_.try_emplace(operand, node).second) stack.push_back(operand);
    }
  }
}

}  // namespace floe
