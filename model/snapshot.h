#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/instance.h"
#include "model/schema.h"
#include "model/value.h"

namespace floe {

// A finished model. Every attribute is set and every relation is complete. It owns no value.
struct Snapshot {
  struct Variable {
    std::string_view name;
    Value value;
  };
  struct Namespace {
    std::string_view name;
    std::vector<Variable> variables;
  };

  // Where the members of a relation were taken in their order, which may then show in a value.
  struct OrderedReads {
    const Attribute* relation;
    std::vector<Site> sites;
  };

  std::span<Instance* const> instances;  // By id.
  std::vector<Namespace> namespaces;     // The main file's comes first.
  std::vector<OrderedReads> ordered_reads;

  // The greatest weight of a value in it. Check it before going through all that each one holds.
  [[nodiscard]] uint64_t greatest_weight() const;
};

}  // namespace floe
