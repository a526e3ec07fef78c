#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/diff/wording.h"

// What `crosscheck` and `check-order` say of two compiles that should agree.
namespace floe {

// Two spellings of one thing, by side.
struct Contrast {
  std::array<std::string, 2> texts;

  // The text, or if either is long the part around where they first differ.
  [[nodiscard]] std::string excerpt(Side side) const;
};

// The values or members that differ. `instances` are those that have the field.
Contrast contrast_of(Wording& wording, const FieldChange& change,
                     const std::array<Instance*, 2>& instances);

// Finds the relation whose order may be what makes two texts differ.
class OrderTracer {
 public:
  // Where the members of a relation are taken in their order.
  enum class Reading : uint8_t { kNowhere, kElsewhere, kWhereTextIsMade };

  explicit OrderTracer(const Comparison& comparison) : comparison_(comparison) {}

  // A relation is taken for the cause if two of its members swap places between the models as
  // values of theirs do between the texts, or else if it is read where the text is made. Null for
  // none.
  const Swap* find_cause(const Contrast& contrast, absl::FunctionRef<Reading(const Swap&)> reading);

 private:
  const Comparison& comparison_;
  std::optional<std::vector<Swap>> swaps_;
};

}  // namespace floe
