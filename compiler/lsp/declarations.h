#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/lsp/analysis.h"

// What several requests ask of a name's meaning.
namespace floe::lsp {

// Null if it is of another kind.
template <typename T>
const T* as(const Declaration& declaration) {
  const auto* pointer = std::get_if<const T*>(&declaration);
  return pointer == nullptr ? nullptr : *pointer;
}

// The span of the declared name. It is not located for a namespace, a plugin or a parameter, nor
// for `std::Entity`.
Span span_of(const Declaration& declaration, const Program& program);

bool is_built_in_type(std::string_view name);

// All of that name, in any entity.
std::vector<const Attribute*> attributes_named(std::string_view name, const Program& program);

// An attribute as one entity has it.
struct Member {
  const Attribute* attribute = nullptr;
  const Attribute* default_from = nullptr;  // The declaration with its default, if it has one.

  [[nodiscard]] bool is_required() const;
};
Member member_of(const Entity& entity, const Attribute& attribute);
// Own and inherited, with the required ones first.
std::vector<Member> members_of(const Entity& entity, Analysis& analysis);
// The attributes that are in one of the entity's indexes.
std::vector<Member> keys_of(const Entity& entity, Analysis& analysis);

// The path of the file that a string names for `std::template`, `std::source` or the like.
std::optional<std::string> file_named_by(const TypedNode& argument, Analysis& analysis);

}  // namespace floe::lsp
