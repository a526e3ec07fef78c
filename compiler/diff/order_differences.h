#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/source/span.h"

namespace floe {

// A relation whose order may be what makes two texts differ.
struct OrderSource {
  const Attribute* relation = nullptr;  // Null if none was found.
  std::vector<Span> reads;              // Where its members are taken in their order.
};

// One thing that two compiles of the same files disagree on.
struct Difference {
  // Differences of one kind have the same cause, such as one attribute set by one statement.
  std::string kind;
  std::string subject;  // Such as "`Host[name=\"web\"].role`".
  Span span;
  std::string left;  // Such as "is \"primary\"".
  std::string right;
  bool is_order_alone = false;  // Both sides are texts or lists, with the same parts.
  OrderSource source{};
  uint64_t repeats = 0;  // How many more of its kind there are.
};

// Compares two models and what they printed, regardless of instance ids, the order of members and
// the order of lines. Returns the first difference of each kind.
std::vector<Difference> find_differences(const Compilation& left, const Compilation& right,
                                         bool shows_secrets);

}  // namespace floe
