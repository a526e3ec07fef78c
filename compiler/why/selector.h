#pragma once

#include <cstddef>
#include <span>

#include "compiler/source/source_map.h"
#include "model/limits.h"
#include "model/value.h"

namespace floe {

// Picks a part of a value: the entry of a dict by its key, or an item of a list.
struct Selector {
  Value value;  // The key, or the item.
  bool is_item = false;
  size_t earlier = 0;  // How many equal items come before it.

  // Whether the item is `candidate`, or in that list. If not, it counts the equal ones as passed.
  bool finds_item_in(Value candidate);
};

// Where a part of a literal list or dict is written, which the plan holds as one constant. The last
// selector picks first.
Span find_in_literal(Span literal, std::span<const Selector> selectors, const SourceMap& sources,
                     const Limits& limits);

}  // namespace floe
