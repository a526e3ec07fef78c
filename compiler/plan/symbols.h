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
  Symbols(const Program& program, Diagnostics& diagnostics)
      : program_(program), diagnostics_(diagnostics) {}

  // These report a clash. A symbol's full name must outlive the table that it goes to. Plugins are
  // no part of the program, so only this object knows them.
  void define(Namespace& space, const Symbol& symbol);
  void define_plugin(const Symbol& symbol);

  [[nodiscard]] static const Symbol* find_built_in(std::string_view name);
  [[nodiscard]] const Symbol* find(const Namespace& space, std::string_view path) const;

  // These report a name that means nothing, or the wrong kind of thing.
  const Symbol* require(const Namespace& space, const ast::Name& name, std::string_view wanted);
  Entity* require_entity(const Namespace& space, const ast::Name& name);
  Body* require_implementation(const Namespace& space, const ast::Name& name);
  std::optional<Type> require_value_type(const Namespace& space, const ast::Name& name);

  // These two are silent about a name that an earlier error may hide.
  void report_missing(const Namespace& space, const ast::Name& name, std::string_view wanted);
  void report_not_imported(const Namespace& space, const ast::Name& name, Fault fault);
  void report_wrong_kind(const Symbol& symbol, const ast::Name& name, std::string_view wanted,
                         Fault fault = Fault::kType);

 private:
  template <typename T>
  T* require_kind(const Namespace& space, const ast::Name& name, std::string_view wanted);

  [[nodiscard]] const Symbol* find_in(const Namespace& space, std::string_view bare_name) const;
  [[nodiscard]] bool is_hidden(const Namespace& space, const ast::Name& name) const;
  void report_clash(const Symbol& earlier, const Symbol& later);
  [[nodiscard]] std::string suggest(const Namespace& home, std::string_view typed) const;

  const Program& program_;
  Diagnostics& diagnostics_;
  SymbolTable plugins_;  // By full name.
};

}  // namespace floe
