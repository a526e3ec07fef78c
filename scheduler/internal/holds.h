#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "scheduler/ids.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/freeze_key.h"
#include "scheduler/internal/guidance.h"
#include "scheduler/internal/list.h"
#include "scheduler/internal/refuse.h"
#include "scheduler/internal/store.h"

namespace floe::scheduling {

// Follows a Guidance through one attempt: counts, for each identity, the lists that still hold it.
// A count can fall before its own list exists.
class Holds {
 public:
  explicit Holds(const Guidance& guidance)
      : guidance_(guidance), revision_(guidance.revision), nodes_(guidance.holds.size()) {
    for (Node node = 0; node < nodes_.size(); ++node) {
      for (const auto& successor : guidance.holds.successors(node)) {
        ++nodes_[successor.node].holders;
      }
    }
  }

  // Marks each new list with what is known of it.
  void adopt(ListId id, List& list) {
    std::optional<Node> node = find(list.identity);
    if (node && nodes_[*node].list != ListId::kNone) {
      node = find(namesake_identity(list.identity, ++nodes_[*node].namesakes));
    }
    node_of_.add(node.value_or(Node{}));
    if (!node) return;
    nodes_[*node].list = id;
    list.guided = true;
    list.held = nodes_[*node].holders > 0;
    list.holds_another = !guidance_.holds.successors(*node).empty();
    list.is_searched = guidance_.advice[*node].is_searched;
  }

  // The guided list `holder` is complete. Calls let_go(ListId) for each that nothing holds now.
  template <typename LetGo>
  void release(ListId holder, LetGo let_go) {
    if (guidance_.revision != revision_) refuse("a call on an attempt that was thrown away");
    for (const auto& successor : guidance_.holds.successors(node_of_[holder])) {
      Counter& counter = nodes_[successor.node];
      if (--counter.holders == 0 && counter.list != ListId::kNone) let_go(counter.list);
    }
  }

  // Puts what was learned in a candidate's key.
  void steer(ListId id, const List& list, FreezeKey& key) const {
    uint8_t blame = kUntried;
    if (list.guided) {
      const Guidance::Advice& advice = guidance_.advice[node_of_[id]];
      if (list.members < advice.floor) {
        key = {.held = true, .blame = kBelowFloor, .arrival = advice.place};
        return;
      }
      if (list.is_searched || list.held) {
        const uint8_t reason = list.is_searched ? kSearched : kPressing;
        key = {.held = true, .blame = reason, .arrival = advice.place};
        return;
      }
      key.arrival = advice.place;
      if (advice.has_tried(list.members)) blame = advice.is_pressing ? kPressing : kIdle;
    }
    key.blame = blame + (list.is_promised() ? kPromised : 0);
    if (key.rank == 0) return;
    // Only a hold may override a precedence rule, so the rest orders the lists within their rank.
    key.arrival = uint64_t{key.blame} << kPlaceBits | key.arrival % (uint64_t{1} << kPlaceBits);
    key.blame = kRuled + (list.promises > 0 ? kPromised : 0);
  }

  // Whether the member that a guided list has just gained changes what steer() does.
  [[nodiscard]] bool turns_on_last_member(ListId id, const List& list) const {
    const Guidance::Advice& advice = guidance_.advice[node_of_[id]];
    return list.members == advice.floor ||
           (!list.held && advice.has_tried(list.members) != advice.has_tried(list.members - 1));
  }

  [[nodiscard]] size_t memory_bytes() const {
    return nodes_.size() * sizeof(Counter) + node_of_.memory_bytes();
  }

 private:
  // Values of FreezeKey::blame. A list at an untried size may take a branch that no attempt has
  // seen, so it goes before those that nothing is known to wait for, which that branch may write.
  static constexpr uint8_t kPressing = 0;
  static constexpr uint8_t kUntried = 1;
  static constexpr uint8_t kIdle = 2;
  static constexpr uint8_t kRuled = 3;
  static constexpr uint8_t kPromised = 4;  // Added to one of those.
  static constexpr uint8_t kSearched = UINT8_MAX - 1;
  static constexpr uint8_t kBelowFloor = UINT8_MAX;
  static constexpr int kPlaceBits = 60;

  struct Counter {
    uint32_t holders = 0;
    ListId list = ListId::kNone;
    uint32_t namesakes = 0;  // The later lists with its identity.
  };

  // Learning from this very attempt adds nodes, which have no advice.
  [[nodiscard]] std::optional<Node> find(Identity identity) const {
    const auto found = guidance_.nodes.find(identity);
    if (found == guidance_.nodes.end() || found->second >= nodes_.size()) return std::nullopt;
    return found->second;
  }

  const Guidance& guidance_;
  uint32_t revision_;
  std::vector<Counter> nodes_;
  Store<ListId, Node> node_of_;  // Meaningful for the guided lists.
};

}  // namespace floe::scheduling
