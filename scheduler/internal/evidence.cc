#include "scheduler/internal/evidence.h"

#include <algorithm>
#include <optional>

namespace floe::scheduling {
namespace {

// A write behind nested conditions follows the freeze for the innermost. The outer ones are found
// by asking what made that list a candidate, this many times.
constexpr int kOuterConditions = 3;

bool always_feeds_itself(const Evidence::List& list) {
  return list.fed_itself && std::ranges::any_of(list.sizes, [&](const Evidence::Size& size) {
           return (size.frozen & 1) != 0 && (size.frozen & ~list.written_late) == 0;
         });
}

// For each node, whether it lies on a cycle with others, or behind one.
std::vector<bool> behind_cycles(const Digraph& graph) {
  const std::vector<uint32_t> component = graph.components();
  std::vector<Node> on_cycles;
  for (Node from = 0; from < graph.size(); ++from) {
    for (const Digraph::Successor& to : graph.successors(from)) {
      if (to.node != from && component[to.node] == component[from]) on_cycles.push_back(from);
    }
  }
  return graph.reachable(on_cycles);
}

}  // namespace

bool Evidence::List::was_frozen_at(uint32_t members) const {
  return std::ranges::binary_search(sizes, members, {}, &Size::members);
}

void Evidence::add(const Attempt& attempt) {
  age();
  lists_.resize(attempt.freeze_by_node.size());
  for (const Attempt::Freeze& freeze : attempt.freezes) add_size(freeze);
  add_writes(attempt);
  for (const Arc& arc : attempt.promises) {
    if (arc.from != arc.to && known_promises_.insert(arc).second) promises_.push_back(arc);
  }
}

std::vector<Arc> Evidence::influences() const {
  std::vector<Arc> arcs = promises_;
  for (const Write& write : writes_) {
    for (const Node cause : write.causes) arcs.push_back({cause, write.target});
  }
  return arcs;
}

std::vector<Node> Evidence::self_feeders() const {
  const auto nodes = static_cast<Node>(lists_.size());
  std::vector<Node> found;
  for (Node list = 0; list < nodes; ++list) {
    if (always_feeds_itself(lists_[list])) found.push_back(list);
  }
  if (found.empty()) return found;
  const std::vector<bool> is_in_doubt = behind_cycles(Digraph(nodes, influences()));
  std::erase_if(found, [&](Node list) { return is_in_doubt[list]; });
  return found;
}

void Evidence::age() {
  for (List& list : lists_) {
    list.is_news = false;
    list.fed_itself = false;
    list.written_late <<= 1;
    for (Size& size : list.sizes) size.frozen <<= 1;
  }
  for (Write& write : writes_) {
    write.came <<= 1;
    write.late <<= 1;
  }
}

void Evidence::add_size(const Attempt::Freeze& freeze) {
  List& list = lists_[freeze.node];
  auto size = std::ranges::lower_bound(list.sizes, freeze.members, {}, &Size::members);
  if (size == list.sizes.end() || size->members != freeze.members) {
    size = list.sizes.insert(size, {freeze.members, 0});
    list.is_news = true;
  }
  size->frozen |= 1;
  list.first_size = freeze.final_members;  // Until add_writes() has taken the journaled ones off.
}

void Evidence::add_writes(const Attempt& attempt) {
  std::vector<std::optional<Node>> made_candidate_by(lists_.size());
  absl::flat_hash_map<std::pair<Node, uint32_t>, uint32_t> namesakes;
  for (const Attempt::Edge& edge : attempt.edges) {
    const auto [from, to] = edge.arc;
    if (!edge.is_write()) {
      if (!made_candidate_by[to]) made_candidate_by[to] = from;
      continue;
    }
    const uint32_t member = edge.member + namesakes[{to, edge.member}]++;
    const auto [entry, is_new] = write_by_member_.try_emplace({to, member}, writes_.size());
    if (is_new) writes_.push_back({to});
    Write& write = writes_[entry->second];
    write.came |= 1;
    write.late |= edge.is_late() ? 1 : 0;
    lists_[to].written_late |= edge.is_late() ? 1 : 0;
    if (attempt.freeze_of(to) != nullptr && lists_[to].first_size > 0) --lists_[to].first_size;

    std::optional<Node> cause = from;
    for (int depth = 0; cause && depth <= kOuterConditions; ++depth) {
      add_cause(entry->second, *cause);
      lists_[to].fed_itself |= cause == to;
      cause = made_candidate_by[*cause];
    }
  }
}

void Evidence::add_cause(uint32_t write, Node cause) {
  auto& causes = writes_[write].causes;
  if (std::ranges::count(causes, cause) != 0) return;
  causes.push_back(cause);
  lists_[cause].caused.push_back(write);
  lists_[cause].is_news = true;
}

}  // namespace floe::scheduling
