#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/eval/operators.h"
#include "compiler/plan/program.h"
#include "model/schema.h"
#include "model/type_check.h"
#include "model/value.h"

namespace floe {

// What the text alone tells of an expression's value. It may tell nothing.
struct Expectation {
  std::optional<Type> type{};
  const Attribute* source = nullptr;  // The attribute whose value it is.
  Value literal{};                    // Unset if it is none.
  bool is_exact = false;              // An instance of that entity, and not of a descendant.

  static Expectation of(Type::Base base) { return {.type = Type{.base = base}}; }
  static Expectation of(const Entity& entity, bool is_exact) {
    return {.type = Type{.base = Type::Base::kEntity, .entity = &entity}, .is_exact = is_exact};
  }
  static Expectation of(const Attribute& attribute);
  // Lists among the items give their own.
  static Expectation list_of(std::span<const Expectation> items);

  // Null unless it is one instance.
  [[nodiscard]] const Entity* entity() const {
    return type && !type->is_list ? type->entity : nullptr;
  }
  // Of the items, if it is a list.
  [[nodiscard]] Expectation item() const;
};

bool is_number(const Type& type);
bool is_bool(const Type& type);
bool is_list(const Type& type);
// A string, a number or a bool.
bool is_scalar(const Type& type);
// Whether no value has both types. Numbers of all types may be equal.
bool are_disjoint(const Type& left, const Type& right);

// Answers questions about types that would otherwise take a compile. In doubt, all is possible.
class Possibilities final : private Constraints {
 public:
  explicit Possibilities(const Program& program)
      : program_(program), values_(program.constants.limits()), operators_(program, values_) {}

  // Why an attribute of the type would refuse the literal.
  std::optional<Mismatch> refusal(const Type& type, Value literal);
  // Why no value of the type equals the literal.
  std::optional<Mismatch> inequality(const Type& type, Value literal);
  // The values that a constraint of the form `self in [...]` lists. Otherwise none.
  [[nodiscard]] std::span<const Value> choices(const Typedef& type) const;
  // Whether an entity that extends this one may have such an attribute.
  bool may_inherit(const Entity& entity, std::string_view attribute);

 private:
  Value satisfies(const Typedef& type, Value value) override;
  // Unknown where that takes a plugin.
  Value compute(const Node& node, Value self);

  const Program& program_;
  ValueArena values_;
  Operators operators_;
  std::vector<std::vector<const Entity*>> children_;  // By entity. Empty until it is needed.
  absl::flat_hash_map<std::pair<const Entity*, std::string_view>, bool> inherited_;
};

}  // namespace floe
