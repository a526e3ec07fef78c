#include "scheduler/internal/attempt.h"

#include <algorithm>
#include <ranges>

#include "scheduler/internal/guidance.h"

namespace floe::scheduling {
namespace {

using Kind = Journal::Effect::Kind;

ConflictStep::Effect effect_of(Kind kind) {
  if (kind == Kind::kLateWrite) return ConflictStep::Effect::kLateWrite;
  return kind == Kind::kWrite ? ConflictStep::Effect::kWrite : ConflictStep::Effect::kMadeCandidate;
}

// The journal's effects that follow one freeze.
auto effects_of(const Journal& journal, uint32_t freeze) {
  const bool is_last = freeze + 1 == journal.freezes.size();
  return std::views::iota(
             journal.freezes[freeze].first_effect,
             is_last ? journal.effects.size() : journal.freezes[freeze + 1].first_effect) |
         std::views::transform([&](uint32_t index) { return journal.effects[index]; });
}

// Gives a node to each list that the journal names. New nodes follow the order of mention.
class ListNodes {
 public:
  ListNodes(const Journal& journal, absl::flat_hash_map<Identity, Node>& nodes)
      : lists_(journal.lists), nodes_(nodes), by_list_(lists_.size(), kNone) {
    for (uint32_t freeze = 0; freeze < journal.freezes.size(); ++freeze) {
      mention(journal.freezes[freeze].list);
      for (const Journal::Effect& effect : effects_of(journal, freeze)) {
        if (effect.kind != Kind::kMovedInHeap) mention(effect.list);
      }
    }
    for (uint32_t read = 0; read < journal.first_reads.size(); ++read) {
      mention(journal.first_reads[read].list);
    }
    part_namesakes();
  }

  Node operator[](ListId list) const { return by_list_[static_cast<uint32_t>(list)]; }
  [[nodiscard]] bool has_namesakes() const { return has_namesakes_; }

 private:
  static constexpr Node kNone = UINT32_MAX;

  Node node_of(Identity identity) {
    return nodes_.try_emplace(identity, static_cast<Node>(nodes_.size())).first->second;
  }
  void mention(ListId list) {
    Node& node = by_list_[static_cast<uint32_t>(list)];
    if (node == kNone) node = node_of(lists_[list].identity);
  }
  // Lists that the journal does not name count too, as they do for Holds.
  void part_namesakes() {
    std::vector<uint32_t> bearers(nodes_.size());
    for (uint32_t index = 0; index < by_list_.size(); ++index) {
      const Identity identity = lists_[static_cast<ListId>(index)].identity;
      Node& node = by_list_[index];
      if (node == kNone) {
        if (const auto found = nodes_.find(identity); found != nodes_.end()) {
          if (found->second < bearers.size()) ++bearers[found->second];
        }
      } else if (const uint32_t earlier = bearers[node]++; earlier != 0) {
        node = node_of(namesake_identity(identity, earlier));
        has_namesakes_ = true;
      }
    }
  }

  const Lists& lists_;
  absl::flat_hash_map<Identity, Node>& nodes_;
  std::vector<Node> by_list_;
  bool has_namesakes_ = false;
};

std::vector<Attempt::Read> find_reads(const Journal& journal, const ListNodes& node_of,
                                      const Attempt& attempt) {
  if (journal.first_reads.size() == 0) return {};
  std::vector<uint32_t> writes(attempt.freeze_by_node.size());
  for (const Attempt::Edge& edge : attempt.edges) writes[edge.arc.to] += edge.is_write() ? 1 : 0;
  std::vector<uint32_t> ends = attempt.freeze_by_node;
  for (uint32_t& end : ends) end += end == Attempt::kNotFrozen ? 0 : 1;
  for (uint32_t close = 0; close < journal.closes.size(); ++close) {
    ends[node_of[journal.closes[close].list]] = journal.closes[close].freezes;
  }

  std::vector<Attempt::Read> reads;
  reads.reserve(journal.first_reads.size());
  for (uint32_t read = 0; read < journal.first_reads.size(); ++read) {
    const auto [id, freezes] = journal.first_reads[read];
    const List& list = journal.lists[id];
    const Node node = node_of[id];
    reads.push_back({node, list.lower, list.members - writes[node], freezes, ends[node]});
  }
  return reads;
}

}  // namespace

Attempt::Attempt(const Journal& journal, absl::flat_hash_map<Identity, Node>& nodes)
    : is_restart(journal.is_restart), work(journal.work + journal.lists.size()) {
  const Lists& lists = journal.lists;
  const ListNodes node_of(journal, nodes);
  is_repeatable = journal.is_repeatable && !node_of.has_namesakes();
  // A list's first effect after a freeze tells its tier at that freeze.
  struct FirstEffect {
    uint32_t freeze = kNotFrozen;
    std::optional<Tier> tier;
  };
  std::vector<FirstEffect> first_effects(lists.size());
  freezes.reserve(journal.freezes.size());
  edges.reserve(journal.effects.size());

  for (uint32_t index = 0; index < journal.freezes.size(); ++index) {
    const Journal::Freeze& freeze = journal.freezes[index];
    const List& frozen = lists[freeze.list];
    const Node from = node_of[freeze.list];
    freezes.push_back({from, frozen.identity, frozen.relation, freeze.members, frozen.members,
                       freeze.read, freeze.tier, freeze.revealed_members});

    for (const Journal::Effect& effect : effects_of(journal, index)) {
      FirstEffect& first = first_effects[static_cast<uint32_t>(effect.list)];
      if (first.freeze != index) first = {index, effect.earlier_tier};
      if (effect.kind == Kind::kMovedInHeap) continue;
      const List& affected = lists[effect.list];
      if (effect.kind == Kind::kPromiseEnded) {
        promises.push_back({from, node_of[effect.list]});
        continue;
      }
      edges.push_back({
          .arc = {from, node_of[effect.list]},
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
  reads = find_reads(journal, node_of, *this);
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
