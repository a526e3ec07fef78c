#include "compiler/eval/arguments.h"

#include <fmt/core.h>

#include <string_view>

#include "compiler/runtime/operators.h"

namespace floe::eval {

bool gather_keywords(ErrorState& errors, ValueArena& values, const ArgumentsNode& node,
                     Frame& frame, std::span<const Value> operands, Keywords& keywords) {
  size_t next = node.positional;
  for (const std::string_view name : node.keywords) {
    keywords.push_back({name, operands[next++]});
  }
  for (; next < operands.size(); ++next) {
    if (!add_spread(errors, values, node, next, frame, operands[next], keywords)) {
      return false;
    }
  }
  return true;
}

bool add_spread(ErrorState& errors, ValueArena& values, const Node& node, size_t operand,
                Frame& frame, Value spread, Keywords& keywords) {
  const auto fail = [&](Fault fault, std::string message) {
    errors.fail(node, frame, errors.error_at(node.operand(operand), fault, std::move(message)));
    return false;
  };
  if (!spread.is(Value::Tag::kDict)) {
    return fail(Fault::kType,
                fmt::format("`**` needs a dict, found {}", describe_with_type(spread)));
  }
  for (const Keyword& earlier : keywords) {
    if (spread.as_dict().find(earlier.name) != nullptr) {
      return fail(Fault::kValue, fmt::format("`{}` is given twice", earlier.name));
    }
  }
  for (const Dict::Entry& entry : spread.as_dict().entries()) {
    keywords.push_back({entry.key.as_string(), entry.value});
  }
  values.charge(keywords.size());
  return true;
}

}  // namespace floe::eval
