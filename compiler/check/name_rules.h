#pragma once

#include <string_view>

#include "compiler/check/inspection.h"

// Names that mean nothing.
namespace floe {

// Whether no instance of this type can have such an attribute. In doubt it may.
bool lacks_attribute(Inspection& in, const ValueType& owner, std::string_view name);

// For a kUndefined, and for a kInvalid.
void check_variable_exists(Inspection& in, const TypedNode& node);
void check_expression_is_valid(Inspection& in, const TypedNode& node);
// For a read or a write of `owner.name`, and for a lookup on a relation.
void check_attribute_exists(Inspection& in, const TypedNode& node);
// For a call of a plugin of `std` that takes an attribute's name, such as `std::key_sort`.
void check_named_attribute(Inspection& in, const TypedNode& call);

}  // namespace floe
