#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/driver/compilation.h"
#include "compiler/source/span.h"
#include "model/compare/comparison.h"

namespace floe {

// A relation whose order may be what makes two texts differ.
struct OrderSource {
  const Attribute* relation = nullptr;  // Null if none was found.
  std::vector<Span> reads;              // Where its members are taken in their order.
};

// `left_text` belongs to the model of `left`, and was made by the statement at `statement` if that
// is located.
//
// A relation is taken for the source if two of its members swap places between the models as
// values of theirs do between the texts, or else if that statement reads it.
OrderSource find_order_source(const Compilation& left, std::span<const Swap> swaps,
                              std::string_view left_text, std::string_view right_text,
                              Span statement);

}  // namespace floe
