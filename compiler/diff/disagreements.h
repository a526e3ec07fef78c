#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/wording.h"

// What two compilers disagree on, in words. The left one is inmanta-core.
namespace floe {

struct RelationOrder {
  std::string relation;            // With the entity that declares it.
  std::vector<std::string> reads;  // Where its members are taken in their order.
};

// By "ENTITY.RELATION", with the entity of an instance.
using RelationOrders = std::map<std::string_view, RelationOrder>;

struct Disagreement {
  std::string subject;
  std::array<std::string, 2> sides;
  std::vector<std::string> notes;
};

struct Disagreements {
  std::vector<Disagreement> shown;
  size_t count = 0;
};

Disagreements find_disagreements(Wording& models, Wording& exports, const RelationOrders& orders,
                                 size_t most_shown);

}  // namespace floe
