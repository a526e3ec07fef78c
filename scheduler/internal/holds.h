#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/store.h"

namespace floe::scheduling {

// Follows a Guidance through one attempt: counts, for each identity, the lists that still hold it.
// A count can fall before its own list exists.
class Holds {
 public:
  explicit Holds(const Guidance& guidance) : guidance_(guidance), nodes_(guidance.holds.size()) {
    for (Node node = 0; node < nodes_.size(); ++node) {
      for (const auto& successor : guidance.holds.successors(node)) {
        ++nodes_[successor.node].holders;
      }
    }
  }

  // Marks each new list with what is known of it. Of lists that share an identity, the first
  // counts.
  void adopt(ListId id, List& list) {
    const auto found = guidance_.nodes.find(list.identity);
    node_of_.add(found == guidance_.nodes.end() ? Node{} : found->second);
    if (found == guidance_.nodes.end()) return;
    Counter& counter = nodes_[found->second];
    if (counter.list != ListId::kNone) return;
    counter.list = id;
    list.guided = true;
    list.held = counter.holders > 0;
    list.writes_at_end = guidance_.writes_at_end[found->second];
    if (guidance_.urgent[found->second]) list.arrival = 0;
    list.below_floor = !guidance_.floors.empty() && guidance_.floors[found->second] > 0;
  }

  // Of a list that is below it.
  [[nodiscard]] uint32_t floor(ListId id) const { return guidance_.floors[node_of_[id]]; }

  // The guided list `holder` is complete. Calls let_go(ListId) for each that nothing holds now.
  template <typename LetGo>
  void release(ListId holder, LetGo let_go) {
    for (const auto& successor : guidance_.holds.successors(node_of_[holder])) {
      Counter& counter = nodes_[successor.node];
      if (--counter.holders == 0 && counter.list != ListId::kNone) let_go(counter.list);
    }
  }

  [[nodiscard]] uint8_t blame(const List& list) const {
    if (list.below_floor) return kBelowFloor;
    const auto relation = static_cast<size_t>(list.relation);
    return relation < guidance_.blame.size() ? guidance_.blame[relation] : 0;
  }
  [[nodiscard]] size_t memory_bytes() const {
    return nodes_.size() * sizeof(Counter) + node_of_.memory_bytes();
  }

 private:
  struct Counter {
    uint32_t holders = 0;
    ListId list = ListId::kNone;
  };

  const Guidance& guidance_;
  std::vector<Counter> nodes_;
  Store<ListId, Node> node_of_;  // Meaningful for the guided lists.
};

}  // namespace floe::scheduling
