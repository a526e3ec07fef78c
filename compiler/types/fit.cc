#include "compiler/types/fit.h"

#include <algorithm>

namespace floe {
namespace {

// For the kinds alone, or for those of the items.
Fit fit_kinds(Kinds wanted, Kinds given, bool is_literal) {
  if ((wanted & kind::kInt) != 0) wanted |= kind::kBool;
  const Kinds common = wanted & given;
  if (common == kind::kNull && given != kind::kNull) return Fit::kByChance;
  if (common != 0) return Fit::kMaybe;
  const bool may_be_bool = (given & kind::kInt) != 0 && !is_literal;
  return may_be_bool && (wanted & kind::kBool) != 0 ? Fit::kByChance : Fit::kNever;
}

}  // namespace

Fit fit(const ValueType& wanted, const ValueType& value, Hierarchy& hierarchy) {
  if (wanted.is_any() || value.is_any()) return Fit::kMaybe;
  const bool is_other_entity = wanted.entity != nullptr && value.entity != nullptr &&
                               !value.entity->has_unknown_ancestor &&
                               !wanted.entity->has_unknown_ancestor &&
                               !(value.is_exact ? value.entity->descends_from(*wanted.entity)
                                                : hierarchy.overlap(*value.entity, *wanted.entity));
  const Kinds refused = is_other_entity ? kind::kInstance : 0;
  const bool is_literal = value.literal.is_ready();

  const Kinds containers = wanted.kinds & value.kinds & (kind::kList | kind::kDict);
  const Fit whole = fit_kinds(wanted.kinds & ~refused & ~containers, value.kinds, is_literal);
  if (containers == 0) return whole;
  if (value.item_kinds == 0) return Fit::kMaybe;
  const Fit items = fit_kinds(wanted.item_kinds & ~refused, value.item_kinds, is_literal);
  return std::max({whole, items, value.has_items ? Fit::kNever : Fit::kByChance});
}

ValueType accepted_by(const Attribute& attribute) {
  ValueType type = ValueType::of(attribute);
  if (attribute.is_delayed()) type.kinds |= kind::kNull;
  if (attribute.shape == Attribute::Shape::kMany) {
    type.kinds |= kind::kInstance;
    type.item_kinds |= kind::kList;
  }
  return type;
}

}  // namespace floe
