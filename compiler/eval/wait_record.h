#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "compiler/plan/node.h"
#include "model/index_table.h"
#include "model/instance.h"
#include "model/value.h"

namespace floe {

// What a lookup asks for.
struct Search {
  const Entity* entity = nullptr;
  const Index* index = nullptr;
  const IndexTable::Entry* entry = nullptr;  // Behind it lies the key.
};

// Work that still waits when an attempt is over: what for, and what it would have done.
struct Wait {
  struct Read {
    const Value* slot;  // Unset, or a list below its lower bound.
    Site site;
  };

  Site site{};
  const Instance* self = nullptr;

  std::vector<Read> reads{};
  std::vector<size_t> parts{};  // Other waits, by their place in the record.
  std::optional<Search> search{};

  const Value* sets = nullptr;            // The slot of a variable or attribute.
  const Attribute* writes = nullptr;      // If that is an attribute's, or if it feeds a relation.
  const Instance* refines = nullptr;      // It would pick an implementation for this.
  std::vector<const Node*> unfinished{};  // These would act, their strict operands aside.
  std::vector<const Node*> unstarted{};   // These would run, or run again.
};

// The oldest first.
using WaitRecord = std::vector<Wait>;

}  // namespace floe
