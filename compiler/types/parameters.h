#pragma once

#include <algorithm>
#include <string_view>

#include "compiler/types/signature.h"

namespace floe {

// The parameter that has this name, or null. That is never `*args` or `**kwargs`.
inline const PluginSignature::Parameter* find_parameter(const PluginSignature& signature,
                                                        std::string_view name) {
  for (const auto* list : {&signature.positional, &signature.keyword_only}) {
    const auto found = std::ranges::find(*list, name, &PluginSignature::Parameter::name);
    if (found != list->end()) return &*found;
  }
  return nullptr;
}

}  // namespace floe
