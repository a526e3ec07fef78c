#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "scheduler/internal/attempt.h"
#include "scheduler/internal/digraph.h"

namespace floe::scheduling {

// A set of the last 64 attempts. The lowest bit is the latest.
using Attempts = uint64_t;

// All that the attempts so far have shown: the sizes at which each list was frozen, and which
// writes came then.
class Evidence {
 public:
  struct Size {
    uint32_t members;
    Attempts frozen;
  };
  struct List {
    [[nodiscard]] bool was_frozen_at(uint32_t members) const;

    absl::InlinedVector<Size, 1> sizes;       // Ascending.
    absl::InlinedVector<uint32_t, 4> caused;  // The writes that have it as a cause.
    Attempts written_late = 0;
    uint32_t first_size = 0;  // Before any freeze.
    bool fed_itself = false;  // In the last attempt, it was among the causes of its own write.
    bool is_news = false;     // The last attempt gave it a new size or a new write.
  };
  // One member for one list, after some freeze.
  struct Write {
    Node target;
    Attempts came = 0;
    Attempts late = 0;
    // Each list that was ever frozen last before it, and those that made that one a candidate.
    absl::InlinedVector<Node, 2> causes{};
  };

  // Linear in what is known and in the attempt.
  void add(const Attempt& attempt);

  [[nodiscard]] std::span<const List> lists() const { return lists_; }  // By node.
  [[nodiscard]] std::span<const Write> writes() const { return writes_; }
  // From a list whose freeze ended a promise to the list that was promised.
  [[nodiscard]] std::span<const Arc> promises() const { return promises_; }
  // The arcs of the promises, and an arc from each cause of a write to its target.
  [[nodiscard]] std::vector<Arc> influences() const;
  // The lists that fed themselves in the last attempt, and were late in every other at that
  // size. Left out are those on or behind a cycle of others, as another order may change them.
  [[nodiscard]] std::vector<Node> self_feeders() const;

 private:
  void age();
  void add_size(const Attempt::Freeze& freeze);
  void add_writes(const Attempt& attempt);
  void add_cause(uint32_t write, Node cause);

  std::vector<List> lists_;
  std::vector<Write> writes_;
  absl::flat_hash_map<std::pair<Node, uint32_t>, uint32_t> write_by_member_;
  std::vector<Arc> promises_;
  absl::flat_hash_set<Arc> known_promises_;
};

}  // namespace floe::scheduling
