#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <cstddef>
#include <span>
#include <vector>

#include "compiler/eval/parts.h"
#include "compiler/eval/wait_record.h"
#include "compiler/plan/node.h"
#include "compiler/runtime/frame.h"
#include "compiler/runtime/step.h"
#include "model/index_table.h"
#include "model/instance.h"

namespace floe::eval {

// Finds instances by their keys. A lookup may come before the constructor, and then waits for it.
class Lookups {
 public:
  struct Waiting {
    WaiterId step;
    Search search;
  };

  struct Parts {
    const Program& program;
    Scheduler& scheduler;
    ValueArena& values;
    ErrorState& errors;
    Steps& steps;
    SecretValues& secrets;
    InstanceStore& store;
    Expressions& expressions;
  };

  explicit Lookups(const Parts& parts) : parts_(parts) {}

  // False if the step has to wait.
  bool run(WaiterId id);
  // Puts a new instance in its indexes, and ends the lookups that waited for it.
  void enter(Instance& instance, std::span<IndexTable::Entry* const> entries);
  // The value as the field's index has it. Failed after an error.
  Value to_key(const Field& field, Value value, const Node& node, Frame& frame);

  // In no order.
  [[nodiscard]] std::vector<Waiting> waiting() const;
  [[nodiscard]] size_t memory_bytes() const {
    return waiting_.capacity() * sizeof(decltype(waiting_)::value_type);
  }

 private:
  // Its entry is null after an error.
  Search find_entry(const LookupNode& node, Frame& frame);
  Value require_type(const Step& step, const Search& search);

  const Parts parts_;
  absl::flat_hash_map<const IndexTable::Entry*, absl::InlinedVector<Waiting, 1>> waiting_;
};

}  // namespace floe::eval
