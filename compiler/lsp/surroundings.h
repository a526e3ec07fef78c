#pragma once

#include <span>
#include <string_view>

#include "compiler/lsp/cursor.h"
#include "compiler/lsp/requests.h"

namespace floe::lsp {

// What the names around a cursor mean.
class Surroundings {
 public:
  // What a bracket gives its arguments to. Both are null if that is nothing known.
  struct Callee {
    const Entity* entity = nullptr;  // The entity of a constructor, a lookup or an index.
    const PluginSignature* signature = nullptr;
    std::string_view plugin{};
  };

  explicit Surroundings(const Request& request);

  [[nodiscard]] const Cursor& cursor() const { return cursor_; }
  [[nodiscard]] const Scope& scope() const { return *scope_; }
  [[nodiscard]] std::string_view text_of(Span span) const;

  // The type of a path such as `self.rack`. It is any if the path means nothing.
  [[nodiscard]] ValueType type_of(std::string_view path) const;
  [[nodiscard]] const Entity* entity_named(std::string_view path) const;
  [[nodiscard]] Callee callee_of(const Cursor::Bracket& bracket) const;

 private:
  [[nodiscard]] ValueType type_of(std::string_view path,
                                  std::span<const Cursor::Clause> clauses) const;
  [[nodiscard]] const Scope* find_scope() const;
  // Null if the block was not planned.
  [[nodiscard]] const Scope* scope_of(const Cursor::Block& block) const;

  const Request& request_;
  Cursor cursor_;
  const Scope* scope_;
};

}  // namespace floe::lsp
