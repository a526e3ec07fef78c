#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "scheduler/freeze_order.h"
#include "scheduler/ids.h"
#include "scheduler/internal/digraph.h"
#include "scheduler/internal/journal.h"
#include "scheduler/internal/list.h"
#include "scheduler/observer.h"

namespace floe::scheduling {

// An attempt's journal as a graph on identities, which can be compared with other attempts.
struct Attempt {
  struct Freeze {
    Node node;
    Identity identity;
    RelationId relation;
    uint32_t members;
    uint32_t final_members;  // With the late ones.
    std::optional<Site> read;
    Tier tier;
    bool revealed_members;  // As in the journal.
  };
  // A list that had a reader, and so could have been frozen in place of some of the freezes.
  struct Read {
    Node node;
    uint32_t lower;
    uint32_t first_size;  // Before the writes that have an edge.
    uint32_t first_freeze;
    uint32_t end_freeze;
  };
  // From the list that the scheduler froze last to one that was then written or made a candidate.
  struct Edge {
    [[nodiscard]] bool is_late() const { return effect == ConflictStep::Effect::kLateWrite; }
    [[nodiscard]] bool is_write() const { return effect != ConflictStep::Effect::kMadeCandidate; }

    Arc arc;
    uint32_t freeze;
    RelationId affected;
    Identity affected_list;
    Site site;        // Only for a write.
    uint32_t member;  // Only for a write.
    ConflictStep::Effect effect;
    std::optional<Tier> earlier_tier;  // The tier of the affected list at the freeze.
  };

  Attempt() = default;
  // Adds the identities that it meets to `nodes`.
  Attempt(const Journal& journal, absl::flat_hash_map<Identity, Node>& nodes);

  // Null if the scheduler did not freeze it.
  [[nodiscard]] const Freeze* freeze_of(Node node) const {
    return freeze_by_node[node] == kNotFrozen ? nullptr : &freezes[freeze_by_node[node]];
  }
  [[nodiscard]] std::vector<bool> written_late() const;  // By node.
  [[nodiscard]] ConflictStep describe(const Edge& edge) const;
  // There must be one.
  [[nodiscard]] const Edge& first_late_edge() const;

  static constexpr uint32_t kNotFrozen = UINT32_MAX;
  std::vector<Freeze> freezes;           // In order of time.
  std::vector<Edge> edges;               // In order of time.
  std::vector<Arc> promises;             // To a list whose promise ended after that freeze.
  std::vector<uint32_t> freeze_by_node;  // For every node known so far.
  std::vector<Read> reads;               // Only in a restart.
  bool is_restart = false;
  bool is_repeatable = true;  // As in the journal, and no two of its lists share an identity.
  uint64_t work = 0;          // Waiter runs, members and lists.
};

}  // namespace floe::scheduling
