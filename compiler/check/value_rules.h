#pragma once

#include <optional>
#include <string_view>

#include "compiler/check/inspection.h"

// Values that an attribute or a parameter refuses.
namespace floe {

// A place that takes a value.
struct Destination {
  ValueType wanted;
  std::optional<Type> declared{};  // If a model can spell it. It then has the constraints.
  const Attribute* attribute = nullptr;
  bool may_be_set = false;  // Another statement may have written the attribute.
  // The name of the plugin, where there is no attribute.
  std::string_view plugin{};
  const PluginSignature::Parameter* parameter = nullptr;

  static Destination of(const Attribute& attribute, bool may_be_set);
};

// Reports the value, or each of its items or branches, that the destination refuses.
void check_value(Inspection& in, const Destination& destination, const TypedNode& value);
// Adds the violated constraint and the nearest value that it allows, or else the declaration.
void explain_refusal(Inspection& in, Diagnostic& diagnostic, const Attribute* attribute,
                     const std::optional<Mismatch>& mismatch);

void check_arguments(Inspection& in, const TypedNode& constructor);
// For `owner.name = value` and `+=`.
void check_assignment(Inspection& in, const TypedNode& node);
void check_defaults(Inspection& in, const Namespace& space);

}  // namespace floe
