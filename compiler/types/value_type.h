#pragma once

#include <cstdint>
#include <string>

#include "model/schema.h"
#include "model/value.h"

namespace floe {

struct TypedNode;

// A set of the kinds of values.
using Kinds = uint8_t;
namespace kind {
inline constexpr Kinds kNull = 1;
inline constexpr Kinds kBool = 2;
inline constexpr Kinds kInt = 4;
inline constexpr Kinds kFloat = 8;
inline constexpr Kinds kString = 16;
inline constexpr Kinds kList = 32;
inline constexpr Kinds kDict = 64;
inline constexpr Kinds kInstance = 128;
inline constexpr Kinds kNumber = kBool | kInt | kFloat;  // As in Python, a bool is a number.
inline constexpr Kinds kAny = 255;
}  // namespace kind

// A set of the reasons for which a value may escape its type. The first two hold only in a project
// with a plugin that can bring them about.
using Doubts = uint8_t;
namespace doubt {
inline constexpr Doubts kUnknown = 1;  // It may be an unknown, which every type accepts.
inline constexpr Doubts kChanged = 2;  // Python code may have changed what it comes from.
inline constexpr Doubts kAlways = 4;   // Any other reason.
}  // namespace doubt

// The values that an expression may have. By default that is any. A reference counts as the value
// that it stands for.
struct ValueType {
  Kinds kinds = kind::kAny;
  Kinds item_kinds = kind::kAny;  // Of a list's items or a dict's values. None if it is empty.
  Doubts doubts = doubt::kUnknown;
  bool has_items = false;  // As a list or a dict, it cannot be empty.
  bool is_item = false;    // It is an item of `source`, and not all of it.
  // The next three describe each instance that it is or holds.
  bool is_exact = false;              // It is no instance of a descendant.
  const Entity* entity = nullptr;     // Null for any entity.
  const TypedNode* origin = nullptr;  // The constructor that gave it, if only one can have.
  const Attribute* source = nullptr;  // The attribute whose value it is.
  Value literal{};                    // Unset if it is none.

  static ValueType of(Kinds kinds, Doubts doubts = doubt::kUnknown);
  static ValueType of(Value literal);
  static ValueType of(const Entity& entity);
  static ValueType of(const Type& declared);
  // What a read of the attribute gives.
  static ValueType of(const Attribute& attribute);
  // With no value at all, so that joining it changes nothing.
  static ValueType nothing() { return of(Kinds{0}, 0); }
  // A list or a dict, as `container` says, of such items.
  static ValueType holding(Kinds container, const ValueType& item);

  [[nodiscard]] bool is_any() const { return kinds == kind::kAny; }
  [[nodiscard]] bool may_be(Kinds wanted) const { return (kinds & wanted) != 0; }
  // Whether all its values are of these kinds.
  [[nodiscard]] bool is(Kinds wanted) const { return (kinds & ~wanted) == 0; }
  // Whether it may be an instance, or a list or dict with one in it.
  [[nodiscard]] bool may_hold_instance() const;
  // The type of a list's items or a dict's values.
  [[nodiscard]] ValueType item() const;
  // What it adds to a list that it is put in: its items if it is a list, and else itself.
  [[nodiscard]] ValueType flattened() const;
  // As a model would spell it, such as `std::Host[]`, `string?`, `int | string` or `any`.
  [[nodiscard]] std::string name() const;
};

// A type with the values of both.
ValueType join(const ValueType& left, const ValueType& right);

}  // namespace floe
