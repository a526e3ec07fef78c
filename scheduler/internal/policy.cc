// A rule does more than order its two relations: it puts both behind every relation without a
// rule. So whatever a ruled relation writes needs a rule too. And a write may depend on several
// freezes while the journal names only the last, so the rules form one chain, in the order that
// worked, rather than one rule for each edge.
#include "scheduler/internal/policy.h"

#include <algorithm>
#include <map>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {
namespace {

// Here the nodes are relations.
struct Dependencies {
  Node relations = 0;
  std::vector<Arc> writes;     // From a relation that was frozen to one that had to wait for it.
  std::vector<Arc> contested;  // The arcs that an earlier attempt got wrong.
  // Relations that had to wait for a wait cycle to be broken. Tiers come before rules.
  std::vector<Node> outranked;
};

Arc arc_of(const PrecedenceRule& rule) {
  return {static_cast<Node>(rule.first), static_cast<Node>(rule.then)};
}

Dependencies find_dependencies(const Attempt& valid, const std::vector<bool>& written_late) {
  Dependencies found;
  absl::flat_hash_set<Arc> seen;
  for (const Attempt::Edge& edge : valid.edges) {
    const Attempt::Freeze& source = valid.freezes[edge.freeze];
    const Attempt::Freeze* target = valid.freeze_of(edge.arc.to);
    const bool contested = written_late[edge.arc.to];
    const bool was_settled = edge.earlier_tier == Tier::kSettled;
    // A list that its upper bound completed was never frozen, but could have been.
    const bool was_candidate = was_settled || (target != nullptr && target->tier != Tier::kGradual);
    if (!edge.is_write() || !(contested || was_candidate)) continue;

    const Arc arc = arc_of({source.relation, edge.affected});
    found.relations = std::max({found.relations, arc.from + 1, arc.to + 1});
    if (seen.insert(arc).second) found.writes.push_back(arc);
    if (contested) found.contested.push_back(arc);
    if (source.tier == Tier::kWaitCycle && was_settled) found.outranked.push_back(arc.to);
  }
  return found;
}

// The relations that need a rule, and those that merely happened to go right: another scheduler may
// break its ties differently. The latter are left alone where they lead into a cycle of relations,
// which works as it is and which rules could only disturb.
std::vector<bool> relations_to_rule(const Dependencies& found, const Digraph& graph,
                                    const std::vector<uint32_t>& component) {
  std::vector<Node> cyclic;
  for (Node from = 0; from < graph.size(); ++from) {
    for (const Digraph::Successor& to : graph.successors(from)) {
      if (component[from] == component[to.node]) cyclic.push_back(from);
    }
  }
  const std::vector<bool> leads_into_cycle = graph.reversed().reachable(cyclic);

  std::vector<Node> sources;
  sources.reserve(found.contested.size() + found.writes.size());
  for (const Arc& arc : found.contested) sources.push_back(arc.from);
  for (const Arc& arc : found.writes) {
    if (!leads_into_cycle[arc.from]) sources.push_back(arc.from);
  }
  return graph.reachable(sources);
}

// The ruled relations by component, in a topological order that follows the attempt where it can.
std::vector<std::vector<RelationId>> chain_of(const Attempt& valid, const Digraph& graph,
                                              const std::vector<uint32_t>& component,
                                              const std::vector<bool>& ruled) {
  std::vector<std::vector<Node>> members(graph.size());
  for (Node node = 0; node < graph.size(); ++node) members[component[node]].push_back(node);
  std::vector<uint32_t> time(graph.size());  // By component: its first freeze.
  for (auto index = static_cast<uint32_t>(valid.freezes.size()); index-- > 0;) {
    const auto relation = static_cast<Node>(valid.freezes[index].relation);
    if (relation < graph.size()) time[component[relation]] = index;
  }

  std::map<std::pair<uint32_t, uint32_t>, std::vector<RelationId>> by_time;
  for (uint32_t current = 0; current < members.size(); ++current) {
    for (const Node node : members[current]) {
      if (ruled[node]) by_time[{time[current], current}].push_back(static_cast<RelationId>(node));
      for (const Digraph::Successor& next : graph.successors(node)) {
        time[component[next.node]] = std::max(time[component[next.node]], time[current]);
      }
    }
  }
  std::vector<std::vector<RelationId>> chain;
  chain.reserve(by_time.size());
  for (auto& [place, relations] : by_time) chain.push_back(std::move(relations));
  return chain;
}

std::vector<RelationId> relations_beyond_rules(const Dependencies& found,
                                               const std::vector<uint32_t>& component) {
  std::vector<bool> is_tangled(component.size());  // By component.
  for (const auto [from, to] : found.contested) {
    if (component[from] == component[to]) is_tangled[component[from]] = true;
  }
  std::vector<bool> is_outranked(component.size());
  for (const Node node : found.outranked) is_outranked[node] = true;

  std::vector<RelationId> relations;
  for (Node node = 0; node < component.size(); ++node) {
    if (is_tangled[component[node]] || is_outranked[node]) {
      relations.push_back(static_cast<RelationId>(node));
    }
  }
  return relations;
}

}  // namespace

PolicySuggestion suggest_policy(const Attempt& valid, const std::vector<bool>& written_late,
                                const Precedence& given) {
  const Dependencies found = find_dependencies(valid, written_late);
  Node relations = found.relations;
  std::vector<Arc> arcs = found.writes;
  absl::flat_hash_set<Arc> given_arcs;
  for (const PrecedenceRule& rule : given.rules()) {
    const Arc arc = arcs.emplace_back(arc_of(rule));
    relations = std::max({relations, arc.from + 1, arc.to + 1});
    given_arcs.insert(arc);
  }
  const Digraph graph(relations, arcs);
  const std::vector<uint32_t> component = graph.components();

  PolicySuggestion suggestion;
  const auto chain = chain_of(valid, graph, component, relations_to_rule(found, graph, component));
  for (size_t link = 1; link < chain.size(); ++link) {
    for (const RelationId first : chain[link - 1]) {
      for (const RelationId then : chain[link]) {
        if (!given_arcs.contains(arc_of({first, then}))) suggestion.rules.push_back({first, then});
      }
    }
  }
  suggestion.needs_instance_order = relations_beyond_rules(found, component);
  return suggestion;
}

}  // namespace floe::scheduling
