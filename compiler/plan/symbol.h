#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>
#include <variant>

#include "compiler/plugins/plugin.h"
#include "compiler/source/span.h"
#include "model/schema.h"

namespace floe {

struct Body;

// What a name means where a type, an implementation or a plugin is expected.
struct Symbol {
  std::string_view full_name;
  Span span;
  std::variant<Type::Base, Typedef*, Entity*, Body*, const Providers*> meaning;
};

using SymbolTable = absl::flat_hash_map<std::string_view, Symbol>;

// Null if there is none.
inline const Symbol* find_in_table(const SymbolTable& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace floe
