#include "scheduler/internal/conflicts.h"

#include <optional>

namespace floe::scheduling {
namespace {

// The steps of a shortest cycle through the first late write that lies on one, which comes last.
std::optional<OrderFailure> find_cycle(Node nodes, const std::vector<Arc>& arcs,
                                       const std::vector<ConflictStep>& steps) {
  const Digraph graph(nodes, arcs);
  const std::vector<uint32_t> component = graph.components();
  for (size_t late = 0; late < arcs.size(); ++late) {
    const auto [from, to] = arcs[late];
    if (steps[late].effect != ConflictStep::Effect::kLateWrite) continue;
    if (component[from] != component[to]) continue;
    std::vector<ConflictStep> cycle;
    for (const uint32_t arc : graph.shortest_path(to, from)) cycle.push_back(steps[arc]);
    cycle.push_back(steps[late]);
    const ConflictStep first = cycle.front();
    return OrderFailure{RunResult::kGaveUp, /*is_cycle=*/true, std::move(cycle), first.frozen,
                        first.read,         first.members,     first.frozen_list};
  }
  return std::nullopt;
}

}  // namespace

void Conflicts::add(const Attempt& attempt) {
  nodes_ = static_cast<Node>(attempt.freeze_by_node.size());
  for (const Attempt::Edge& edge : attempt.edges) {
    if (!edge.is_late() || !seen_.insert(edge.arc).second) continue;
    arcs_.push_back(edge.arc);
    steps_.push_back(attempt.describe(edge));
  }
}

// A story is clearest if it all happened in one attempt and each step is a write, so the other
// edges join the graph only if there is no cycle without them.
OrderFailure Conflicts::explain(const Attempt& attempt) const {
  std::vector<Arc> arcs;
  std::vector<ConflictStep> steps;
  for (const bool writes : {true, false}) {
    for (const Attempt::Edge& edge : attempt.edges) {
      if (edge.is_write() != writes) continue;
      arcs.push_back(edge.arc);
      steps.push_back(attempt.describe(edge));
    }
    if (auto cycle = find_cycle(nodes_, arcs, steps)) return *cycle;
  }
  arcs.insert(arcs.end(), arcs_.begin(), arcs_.end());
  steps.insert(steps.end(), steps_.begin(), steps_.end());
  if (auto cycle = find_cycle(nodes_, arcs, steps)) return *cycle;

  const Attempt::Edge& late = attempt.first_late_edge();
  const Attempt::Freeze& victim = *attempt.freeze_of(late.arc.to);
  return {RunResult::kGaveUp, /*is_cycle=*/false, {attempt.describe(late)}, victim.relation,
          victim.read,        victim.members,     victim.identity};
}

std::vector<bool> Conflicts::written_late(Node nodes) const {
  std::vector<bool> late(nodes);
  for (const Arc& arc : arcs_) late[arc.to] = true;
  return late;
}

}  // namespace floe::scheduling
