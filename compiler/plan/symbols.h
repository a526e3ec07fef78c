#pragma once

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "compiler/diagnostics/diagnostic.h"
#include "compiler/plan/program.h"
#include "compiler/plan/symbol.h"
#include "compiler/syntax/ast.h"

namespace floe {

// The definitions of all namespaces. A bare name is sought in its own namespace, then in those
// around it. A qualified one needs its namespace imported.
class Symbols {
 public:
  // It defines in `own`, and also finds what is in `earlier`.
  Symbols(SymbolTable& own, const SymbolTable* earlier, Diagnostics& diagnostics)
      : own_(own), earlier_(earlier), diagnostics_(diagnostics) {}

  void define_built_in_types();
  // `symbol.full_name` must outlive the table. Reports a clash.
  void define(const Symbol& symbol);

  [[nodiscard]] const Symbol* find_by_full_name(std::string_view full_name) const;
  [[nodiscard]] const Symbol* find(const Namespace& space, std::string_view path) const;

  // These report a name that means nothing, or the wrong kind of thing.
  const Symbol* require(const Namespace& space, const ast::Name& name, std::string_view wanted);
  Entity* require_entity(const Namespace& space, const ast::Name& name);
  Body* require_implementation(const Namespace& space, const ast::Name& name);
  std::optional<Type> require_value_type(const Namespace& space, const ast::Name& name);

  void report_missing(const Namespace& space, const ast::Name& name, std::string_view wanted);
  void report_not_imported(const Namespace& space, const ast::Name& name, Fault fault);
  void report_wrong_kind(const Symbol& symbol, const ast::Name& name, std::string_view wanted,
                         Fault fault = Fault::kType);

 private:
  template <typename T>
  T* require_kind(const Namespace& space, const ast::Name& name, std::string_view wanted);

  [[nodiscard]] std::string suggest(const Namespace& home, std::string_view typed) const;

  SymbolTable& own_;
  const SymbolTable* earlier_;
  Diagnostics& diagnostics_;
  mutable std::string full_name_;  // Scratch.
};

}  // namespace floe
