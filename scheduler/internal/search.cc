#include "scheduler/internal/search.h"

namespace floe::scheduling {

bool Search::step(const Attempt& attempt, Learner& learner) {
  const auto nodes = static_cast<Node>(attempt.freeze_by_node.size());
  delays_.resize(nodes);
  std::vector<bool> shaken(nodes);
  for (const Attempt::Edge& edge : attempt.edges) {
    if (edge.is_late()) shaken[edge.arc.from] = shaken[edge.arc.to] = true;
  }
  for (Node node = 0; node < nodes; ++node) {
    if (shaken[node]) delays_[node] = static_cast<uint8_t>(random(256));
  }
  learner.forget(shaken);
  return ++fruitless_ < 16;
}

}  // namespace floe::scheduling
