#include "compiler/types/value_type.h"

#include <absl/strings/str_join.h>

#include <array>
#include <utility>
#include <vector>

namespace floe {
namespace {

using Base = Type::Base;
using Tag = Value::Tag;

constexpr Kinds kContainers = kind::kList | kind::kDict;
constexpr Kinds kData = kind::kAny & ~kind::kInstance;

Kinds kind_of(Value value) {
  switch (value.tag()) {
      // clang-format off
    case Tag::kNull:       return kind::kNull;
    case Tag::kBool:       return kind::kBool;
    case Tag::kInteger:
    case Tag::kBigInteger: return kind::kInt;
    case Tag::kFloat:      return kind::kFloat;
    case Tag::kString:     return kind::kString;
    case Tag::kList:       return kind::kList;
    case Tag::kDict:       return kind::kDict;
    default:               return kind::kAny;
      // clang-format on
  }
}

Kinds kinds_of(Base base) {
  switch (base) {
      // clang-format off
    case Base::kString: return kind::kString;
    case Base::kInt:    return kind::kInt;
    case Base::kFloat:  return kind::kFloat;
    case Base::kNumber: return kind::kInt | kind::kFloat;
    case Base::kBool:   return kind::kBool;
    case Base::kList:   return kind::kList;
    case Base::kDict:   return kind::kDict;
    case Base::kEntity: return kind::kInstance;
    default:            return kind::kAny;
      // clang-format on
  }
}

std::string spell(Kinds kinds, Kinds item_kinds, const Entity* entity) {
  if (kinds == kind::kAny || kinds == kData) return "any";
  static constexpr auto kNames =
      std::to_array<std::pair<Kinds, const char*>>({{kind::kBool, "bool"},
                                                    {kind::kInt, "int"},
                                                    {kind::kFloat, "float"},
                                                    {kind::kString, "string"},
                                                    {kind::kDict, "dict"}});
  std::vector<std::string> names;
  for (const auto& [one, name] : kNames) {
    if ((kinds & one) != 0) names.emplace_back(name);
  }
  if ((kinds & kind::kInstance) != 0) names.push_back(entity ? entity->name : "std::Entity");
  if ((kinds & kind::kList) != 0) {
    const std::string item = item_kinds == 0 ? "any" : spell(item_kinds, 0, entity);
    const bool is_one_word = item.find_first_of(" ?") == std::string::npos;
    names.push_back(item == "any" ? "list" : is_one_word ? item + "[]" : "(" + item + ")[]");
  }
  if ((kinds & kind::kNull) != 0) {
    if (names.size() == 1) return names.front() + "?";
    names.emplace_back("null");
  }
  return absl::StrJoin(names, " | ");
}

}  // namespace

ValueType ValueType::of(Kinds kinds, Doubts doubts) {
  ValueType type;
  type.kinds = kinds;
  type.item_kinds = (kinds & kContainers) != 0 ? kind::kAny : 0;
  type.doubts = doubts;
  return type;
}

ValueType ValueType::of(Value literal) {
  ValueType type = of(kind_of(literal), 0);
  type.literal = literal;
  type.item_kinds = 0;
  if (literal.is(Tag::kList)) {
    for (const Value item : literal.as_list()) type.item_kinds |= kind_of(item);
  } else if (literal.is(Tag::kDict)) {
    for (const Dict::Entry& entry : literal.as_dict().entries()) {
      type.item_kinds |= kind_of(entry.value);
    }
  }
  type.has_items = type.item_kinds != 0;
  return type;
}

ValueType ValueType::of(const Entity& entity) {
  ValueType type = of(kind::kInstance);
  type.entity = &entity;
  return type;
}

ValueType ValueType::of(const Type& declared) {
  const Type* plain = &declared;
  while (!plain->is_unknown && plain->base == Base::kTypedef) plain = &plain->named->base;
  if (plain->is_unknown) return {};
  ValueType type = of(kinds_of(plain->base));
  type.item_kinds &= kData;
  type.entity = plain->entity;
  if (declared.is_list) type = holding(kind::kList, type);
  if (declared.is_nullable) type.kinds |= kind::kNull;
  return type;
}

ValueType ValueType::of(const Attribute& attribute) {
  ValueType type = of(attribute.type);
  if (type.is_any()) return type;
  if (attribute.shape == Attribute::Shape::kMany) type = holding(kind::kList, type);
  type.source = &attribute;
  return type;
}

ValueType ValueType::holding(Kinds container, const ValueType& item) {
  ValueType type = of(container, item.doubts);
  type.item_kinds = item.kinds;
  if (item.may_be(kind::kInstance)) {
    type.entity = item.entity;
    type.is_exact = item.is_exact;
    type.origin = item.origin;
  }
  return type;
}

bool ValueType::may_hold_instance() const { return ((kinds | item_kinds) & kind::kInstance) != 0; }

ValueType ValueType::item() const {
  if (!may_be(kContainers) || item_kinds == 0) return {};
  ValueType type = of(item_kinds, doubts | doubt::kChanged);
  // The entity says nothing of what lies deeper.
  if (type.may_be(kind::kInstance) && !type.may_be(kContainers)) {
    type.entity = entity;
    type.is_exact = is_exact;
    type.origin = origin;
  }
  const bool is_declared = source != nullptr && !is_item &&
                           (source->type.is_list || source->shape == Attribute::Shape::kMany);
  type.source = is_declared ? source : nullptr;
  type.is_item = is_declared;
  return type;
}

ValueType ValueType::flattened() const {
  if (!may_be(kind::kList)) return *this;
  ValueType single = *this;
  single.kinds &= ~kind::kList;
  if (!single.may_be(kind::kDict)) single.item_kinds = 0;
  ValueType items = item_kinds == 0 ? nothing() : item();
  items.doubts |= doubts;
  return join(single, items);
}

std::string ValueType::name() const {
  if (source == nullptr || source->is_relation() || is_any()) {
    return spell(kinds, item_kinds, entity);
  }
  const Type& declared = source->type;
  return (is_item ? Type{.base = declared.base, .named = declared.named} : declared).name();
}

ValueType join(const ValueType& left, const ValueType& right) {
  ValueType type = left.kinds == 0 ? right : left;
  type.doubts = left.doubts | right.doubts;
  if (left.kinds == 0 || right.kinds == 0) return type;

  type.kinds |= right.kinds;
  type.item_kinds |= right.item_kinds;
  type.has_items = left.has_items && right.has_items;
  if (!left.literal.is_same(right.literal)) type.literal = {};
  if (left.source != right.source || left.is_item != right.is_item) {
    type.source = nullptr;
    type.is_item = false;
  }
  if (!right.may_hold_instance()) return type;
  if (!left.may_hold_instance()) {
    type.entity = right.entity;
    type.is_exact = right.is_exact;
    type.origin = right.origin;
    return type;
  }
  if (left.origin != right.origin) type.origin = nullptr;
  type.is_exact = left.entity == right.entity && left.is_exact && right.is_exact;
  if (left.entity == nullptr || right.entity == nullptr) {
    type.entity = nullptr;
  } else if (!right.entity->descends_from(*left.entity)) {
    for (const Entity* ancestor : left.entity->lineage()) {
      type.entity = ancestor;
      if (right.entity->descends_from(*ancestor)) return type;
    }
    type.entity = nullptr;
  }
  return type;
}

}  // namespace floe
