#include "compiler/std/signatures.h"

#include <string>
#include <string_view>

#include "compiler/std/definition.h"

namespace floe {
namespace {

using stdlib::Accepts;

std::string_view spelling_of(Accepts accepts) {
  switch (accepts) {
      // clang-format off
    case Accepts::kAny:          break;
    case Accepts::kString:       return "string";
    case Accepts::kStringOrNull: return "string?";
    case Accepts::kInt:          return "int";
    case Accepts::kIntOrNull:    return "int?";
    case Accepts::kBool:         return "bool";
    case Accepts::kList:         return "list";
    case Accepts::kDict:         return "dict";
    case Accepts::kInstance:     return "std::Entity";
    case Accepts::kOs:           return "std::OS";
    case Accepts::kIpAddress:    return "std::ipv_any_address";
    case Accepts::kIpInterface:  return "std::ipv_any_interface";
    case Accepts::kIpNetwork:    return "std::ipv_any_network";
      // clang-format on
  }
  return "any";
}

PluginSignature signature_of(const stdlib::Definition& definition) {
  const stdlib::Traits& traits = definition.traits;
  PluginSignature signature;
  for (const auto& [name, accepts, is_optional] : definition.parameters) {
    if (name.empty()) break;
    signature.positional.push_back(
        {std::string(name), parse_annotation(spelling_of(accepts)), is_optional});
  }
  if (traits.is_variadic) signature.more_positional = {"args", {}};
  if (traits.is_variadic || traits.takes_keywords) signature.more_keywords = {"kwargs", {}};
  signature.result = parse_annotation(definition.result);
  if (traits.gives_reference) {
    signature.result = {Annotation::Kind::kReference, "", {signature.result}};
  }
  signature.takes_context = traits.needs_scope;
  signature.may_give_unknown = traits.gives_unknowns;
  return signature;
}

}  // namespace

const Signatures& std_signatures() {
  static const Signatures all = [] {
    Signatures signatures;
    for (const stdlib::Definition* definition : stdlib::all_definitions()) {
      signatures.emplace("std::" + std::string(definition->name), signature_of(*definition));
    }
    return signatures;
  }();
  return all;
}

}  // namespace floe
