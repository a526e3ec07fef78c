#pragma once

#include <absl/container/inlined_vector.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/recent_strings.h"
#include "model/operations/list_search.h"
#include "model/value.h"
#include "model/value_arena.h"

namespace floe {

using Values = absl::InlinedVector<Value, 8>;

// The operations that need nothing but the values of their operands. An unknown operand mostly
// gives a new unknown. After a failed result, take_error() tells why.
class Operators {
 public:
  Operators(const Program& program, ValueArena& values)
      : program_(program), values_(values), search_(values), strings_(values) {}

  // For the nodes from kList to kMatch.
  Value apply(const Node& node, std::span<const Value> operands);
  Value is_set(Value value);
  // A list among the items gives its own items.
  Value flat_list(std::span<const Value> items);

  Diagnostic take_error() { return std::move(error_); }
  [[nodiscard]] size_t memory_bytes() const { return search_.memory_bytes(); }

 private:
  Value chain(const ChainNode& node, std::span<const Value> terms);
  Value negate(const Node& node, Value operand);
  Value match(const MatchNode& node, Value text);
  Value interpolate(const InterpolateNode& node, std::span<const Value> operands);
  Value subscript(const Node& node, Value dict, Value key);
  Value dict(const DictNode& node, std::span<const Value> values);
  Value binary(const ChainNode::Link& link, Value left, Value right);
  Value compare(const ChainNode::Link& link, Value left, Value right);
  Value contains(Site site, Value container, Value item);
  Value result_of(const absl::StatusOr<Value>& result, Site site);
  Value fail(Fault fault, Site site, std::string message);

  const Program& program_;
  ValueArena& values_;
  ListSearch search_;
  RecentStrings strings_;
  Diagnostic error_;
  std::string text_;          // Scratch.
  std::vector<Value> items_;  // Scratch.
};

// Such as `a string: "web"`.
std::string describe_with_type(Value value);
// Also true of an instance that stands for a reference to a dataclass.
bool is_reference(Value value);

}  // namespace floe
