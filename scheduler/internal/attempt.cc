#include "scheduler/internal/attempt.h"

#include <algorithm>

namespace floe::scheduling {
namespace {

using Kind = Journal::Effect::Kind;

ConflictStep::Effect effect_of(Kind kind) {
  if (kind == Kind::kLateWrite) return ConflictStep::Effect::kLateWrite;
  return kind == Kind::kWrite ? ConflictStep::Effect::kWrite : ConflictStep::Effect::kMadeCandidate;
}

}  // namespace

Attempt::Attempt(const Journal& journal, const Lists& lists,
                 absl::flat_hash_map<Identity, Node>& nodes)
    : work(journal.work + lists.size()) {
  const auto node_of = [&](const List& list) {
    return nodes.try_emplace(list.identity, static_cast<Node>(nodes.size())).first->second;
  };
  // A list's first effect after a freeze tells its tier at that freeze.
  struct FirstEffect {
    uint32_t freeze = kNotFrozen;
    std::optional<Tier> tier;
  };
  std::vector<FirstEffect> first_effects(lists.size());

  for (uint32_t index = 0; index < journal.freezes.size(); ++index) {
    const Journal::Freeze& freeze = journal.freezes[index];
    const List& frozen = lists[freeze.list];
    const Node from = node_of(frozen);
    freezes.push_back({from, frozen.identity, frozen.relation, freeze.members, frozen.members,
                       freeze.read, freeze.tier});

    const uint32_t end = index + 1 < journal.freezes.size()
                             ? journal.freezes[index + 1].first_effect
                             : journal.effects.size();
    for (uint32_t at = freeze.first_effect; at < end; ++at) {
      const Journal::Effect& effect = journal.effects[at];
      FirstEffect& first = first_effects[static_cast<uint32_t>(effect.list)];
      if (first.freeze != index) first = {index, effect.earlier_tier};
      if (effect.kind == Kind::kMovedInHeap) continue;
      const List& affected = lists[effect.list];
      if (effect.kind == Kind::kPromiseEnded) {
        promises.push_back({from, node_of(affected)});
        continue;
      }
      edges.push_back({
          .arc = {from, node_of(affected)},
          .freeze = index,
          .affected = affected.relation,
          .affected_list = affected.identity,
          .site = effect.site,
          .member = effect.member,
          .effect = effect_of(effect.kind),
          .earlier_tier = first.tier,
      });
    }
  }

  freeze_by_node.assign(nodes.size(), kNotFrozen);
  for (uint32_t index = 0; index < freezes.size(); ++index) {
    freeze_by_node[freezes[index].node] = index;
  }
}

std::vector<bool> Attempt::written_late() const {
  std::vector<bool> late(freeze_by_node.size());
  for (const Edge& edge : edges) {
    if (edge.is_late()) late[edge.arc.to] = true;
  }
  return late;
}

const Attempt::Edge& Attempt::first_late_edge() const {
  return *std::ranges::find_if(edges, &Edge::is_late);
}

ConflictStep Attempt::describe(const Edge& edge) const {
  const Freeze& freeze = freezes[edge.freeze];
  std::optional<Site> site = edge.site;
  if (!edge.is_write()) {
    const Freeze* next = freeze_of(edge.arc.to);
    site = next != nullptr ? next->read : std::nullopt;
  }
  return {freeze.relation, freeze.members, freeze.read,     edge.effect,
          edge.affected,   site,           freeze.identity, edge.affected_list};
}

}  // namespace floe::scheduling
