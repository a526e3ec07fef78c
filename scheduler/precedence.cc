#include "scheduler/precedence.h"

#include <algorithm>

#include "scheduler/internal/digraph.h"
#include "scheduler/internal/relation_limit.h"

namespace floe {

using scheduling::Arc;
using scheduling::Digraph;
using scheduling::Node;

std::variant<Precedence, PrecedenceCycle> Precedence::from_rules(
    std::span<const PrecedenceRule> rules) {
  std::vector<Arc> arcs;
  Node relations = 0;
  for (const PrecedenceRule& rule : rules) {
    scheduling::require_dense(std::max(rule.first, rule.then));
    const Arc arc{static_cast<Node>(rule.first), static_cast<Node>(rule.then)};
    relations = std::max({relations, arc.from + 1, arc.to + 1});
    arcs.push_back(arc);
  }
  const Digraph graph(relations, arcs);
  const std::vector<uint32_t> component = graph.components();

  Precedence precedence;
  precedence.rules_.assign(rules.begin(), rules.end());
  precedence.places_.resize(relations);
  for (size_t rule = 0; rule < arcs.size(); ++rule) {
    const auto [first, then] = arcs[rule];
    if (component[first] == component[then]) {
      PrecedenceCycle cycle{{rule}};
      for (const uint32_t step : graph.shortest_path(then, first)) cycle.rules.push_back(step);
      return cycle;
    }
    precedence.places_[first] = {.rank = component[first] + 1, .precedes_another = true};
    precedence.places_[then].rank = component[then] + 1;
  }
  return precedence;
}

}  // namespace floe
