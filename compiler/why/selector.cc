#include "compiler/why/selector.h"

#include <algorithm>
#include <optional>
#include <string>
#include <variant>

#include "compiler/plan/constant.h"
#include "compiler/why/path_syntax.h"
#include "model/arena.h"
#include "model/operations/equality.h"
#include "model/value_arena.h"

namespace floe {
namespace {

ast::ExpressionPtr find_part(const ast::Expression& whole, Selector& selector, ValueArena& values) {
  Diagnostics ignored;
  if (const auto* list = std::get_if<ast::List>(&whole.node); list != nullptr && selector.is_item) {
    for (const ast::ExpressionPtr item : list->items) {
      const std::optional<Value> value = fold_constant(*item, values, ignored);
      if (value && selector.finds_item_in(*value)) {
        return value->is(Value::Tag::kList) ? find_part(*item, selector, values) : item;
      }
    }
  } else if (const auto* dict = std::get_if<ast::Dict>(&whole.node); dict && !selector.is_item) {
    for (const ast::Dict::Entry& entry : dict->entries) {
      if (entry.key.text == selector.value.as_string()) return entry.value;
    }
  }
  return nullptr;
}

}  // namespace

bool Selector::finds_item_in(Value candidate) {
  const std::span<const Value> items =
      candidate.is(Value::Tag::kList) ? candidate.as_list() : std::span(&candidate, 1);
  const size_t equal = std::ranges::count_if(items, [&](Value item) {
    return item.is_same(value) ||
           (item.is_ready() && item.is_plain() && value.is_plain() && same_key(item, value));
  });
  if (earlier < equal) return true;
  earlier -= equal;
  return false;
}

Span find_in_literal(Span literal, std::span<const Selector> selectors, const SourceMap& sources,
                     const Limits& limits) {
  if (selectors.empty()) return literal;
  // With this base, its spans are those of the file.
  const SourceFile text("", std::string(sources.text(literal)), literal.begin);
  Arena syntax;
  ValueArena values(limits);
  Diagnostics ignored;
  Span found = literal;
  ast::ExpressionPtr part = parse_path(text, limits.nesting, syntax, ignored);
  for (; part != nullptr && !selectors.empty(); selectors = selectors.first(selectors.size() - 1)) {
    Selector next = selectors.back();
    part = find_part(*part, next, values);
    found = part == nullptr ? found : part->span;
  }
  return found;
}

}  // namespace floe
