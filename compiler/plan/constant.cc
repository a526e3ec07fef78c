#include "compiler/plan/constant.h"

#include <variant>
#include <vector>

#include "compiler/plan/errors.h"
#include "model/operations/cast.h"

namespace floe {
namespace {

struct Folder {
  ValueArena& values;

  std::optional<Value> fold(const ast::Expression& expression) {
    return std::visit(*this, expression.node);
  }

  std::optional<Value> operator()(const ast::Null& /*null*/) { return Value::null(); }
  std::optional<Value> operator()(const ast::Boolean& node) { return Value::boolean(node.value); }
  std::optional<Value> operator()(const ast::Float& node) { return values.real(node.value); }
  std::optional<Value> operator()(const ast::String& node) { return values.string(node.text); }
  std::optional<Value> operator()(const ast::Integer& node) {
    return parse_integer(node.digits, values).value();
  }

  std::optional<Value> operator()(const ast::List& node) {
    std::vector<Value> items;
    for (const ast::ExpressionPtr item : node.items) {
      const std::optional<Value> value = fold(*item);
      if (!value) {
        return std::nullopt;
      }
      const std::span<const Value> flat =
          value->is(Value::Tag::kList) ? value->as_list() : std::span(&*value, 1);
      items.insert(items.end(), flat.begin(), flat.end());
    }
    return values.list(items);
  }

  std::optional<Value> operator()(const ast::Dict& node) {
    std::vector<Dict::Entry> entries;
    for (const ast::Dict::Entry& entry : node.entries) {
      const std::optional<Value> value = fold(*entry.value);
      if (!value) {
        return std::nullopt;
      }
      entries.push_back({values.string(entry.key.text), *value});
    }
    return values.dict(entries);
  }

  template <typename Other>
  std::optional<Value> operator()(const Other& /*node*/) {
    return std::nullopt;
  }
};

}  // namespace

std::optional<Value> fold_constant(const ast::Expression& expression, ValueArena& values,
                                   Diagnostics& diagnostics) try {
  return Folder{values}.fold(expression);
} catch (const LimitExceeded& limit) {
  diagnostics.add(limit_error(limit, expression.span));
  return Value::null();
}

}  // namespace floe
