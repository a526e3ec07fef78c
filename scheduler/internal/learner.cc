#include "scheduler/internal/learner.h"

#include <algorithm>
#include <utility>

#include "absl/container/flat_hash_set.h"

namespace floe::scheduling {
namespace {

// Holds alone settle most conflicts in this many attempts, and blame would only disturb them.
constexpr uint32_t kBlamelessAttempts = 2;

}  // namespace

void Learner::learn(const Attempt& attempt) {
  closed_at_end_.assign(attempt.freeze_by_node.size(), false);
  for (const Attempt::Freeze& freeze : attempt.freezes) {
    closed_at_end_[freeze.node] = freeze.tier == Tier::kWatched;
  }
  written_late_.clear();
  for (const Attempt::Edge& edge : attempt.edges) {
    if (edge.is_late()) written_late_.push_back(edge.arc.to);
  }
  count_late_relations(attempt);
  add_edges(attempt);
  break_cycles([](const Edge& edge) { return !edge.is_fresh; });
  // A cycle that is left happened in this attempt. Its earliest freeze was written late, and the
  // edge that leaves it is timely, so this breaks them all.
  break_cycles([](const Edge& edge) { return edge.is_suspect; });
}

void Learner::guide(Guidance& guidance) const {
  guidance.holds = graph();
  guidance.urgent = guidance.holds.reversed().reachable(written_late_);
  guidance.writes_at_end.assign(closed_at_end_.size(), false);
  for (const Edge& edge : edges_) {
    guidance.writes_at_end[edge.arc.from] = closed_at_end_[edge.arc.from];
  }
  guidance.blame.clear();
  for (const uint32_t attempts : late_attempts_) {
    const uint32_t blame = std::max(attempts, kBlamelessAttempts) - kBlamelessAttempts;
    guidance.blame.push_back(static_cast<uint8_t>(std::min<uint32_t>(blame, kBelowFloor - 1)));
  }
}

void Learner::add_edges(const Attempt& attempt) {
  const std::vector<bool> written_late = attempt.written_late();
  const std::vector<Edge> older = std::exchange(edges_, {});
  absl::flat_hash_set<Arc> stale(older.size());
  for (const Edge& edge : older) stale.insert(edge.arc);
  for (const Attempt::Edge& edge : attempt.edges) {
    if (!edge.is_write() || edge.arc.from == edge.arc.to) continue;
    stale.erase(edge.arc);
    edges_.push_back({edge.arc, true, !edge.is_late() && written_late[edge.arc.from]});
  }
  for (const Edge& edge : older) {
    // A source that is never frozen would hold its target for ever.
    if (attempt.freeze_of(edge.arc.from) == nullptr || !stale.contains(edge.arc)) continue;
    edges_.push_back({edge.arc, false, false});
  }
}

void Learner::count_late_relations(const Attempt& attempt) {
  absl::flat_hash_set<RelationId> counted;
  for (const Attempt::Edge& edge : attempt.edges) {
    if (!edge.is_late() || !counted.insert(edge.affected).second) continue;
    const auto relation = static_cast<size_t>(edge.affected);
    if (relation >= late_attempts_.size()) late_attempts_.resize(relation + 1);
    ++late_attempts_[relation];
  }
}

void Learner::break_cycles(bool (*distrusts)(const Edge&)) {
  const std::vector<uint32_t> component = graph().components();
  std::erase_if(edges_, [&](const Edge& edge) {
    return component[edge.arc.from] == component[edge.arc.to] && distrusts(edge);
  });
}

Digraph Learner::graph() const {
  std::vector<Arc> arcs;
  arcs.reserve(edges_.size());
  for (const Edge& edge : edges_) arcs.push_back(edge.arc);
  return {static_cast<Node>(closed_at_end_.size()), arcs};
}

}  // namespace floe::scheduling
