#pragma once

#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/types/signature.h"
#include "compiler/types/types.h"

namespace floe {

// What a name means. A Body is an implementation.
using Declaration = std::variant<std::monostate, const Namespace*, const Entity*, const Typedef*,
                                 const Attribute*, const Body*, const Scope::Variable*,
                                 const PluginSignature*, const PluginSignature::Parameter*>;

// One name in the text. Of `a::b::name`, the qualifier is one use and `name` another.
struct Use {
  enum class Role : uint8_t { kDefinition, kRead, kWrite };

  Span span;
  Role role = Role::kRead;
  // Empty for an attribute of a value whose type is not known, or a name that means nothing.
  Declaration declaration;
  // The expression that the name ends, or for a keyword its constructor, lookup or call. For a
  // variable that is defined here, it is its assignment or its loop. Null outside a body.
  const TypedNode* node = nullptr;
};

// Maps places to names, and names to places. It indexes a file when it is first asked about it.
class Uses {
 public:
  // Make a new one after Types::note_edit().
  explicit Uses(Types& types) : types_(types) {}

  // In the order of the text.
  std::span<const Use> in(const Namespace& space) { return index(space).uses; }
  // The name that holds the offset or ends at it. Null if there is none.
  const Use* at(const Namespace& space, uint32_t offset);
  // The innermost expression that holds the offset or ends at it. Null if there is none.
  const TypedNode* node_at(const Namespace& space, uint32_t offset);
  // The node of an expression of this file. Null inside a literal, and for an assignment's target.
  const TypedNode* node_of(const Namespace& space, const ast::Expression& expression);
  // In all files. It indexes only those whose text has `name`, which must be the bare one.
  std::vector<Use> of(const Declaration& declaration, std::string_view name);

 private:
  struct FileIndex {
    std::vector<const TypedNode*> nodes;  // By span, and of equal ones the innermost first.
    std::vector<Use> uses;
  };
  class Indexer;

  const FileIndex& index(const Namespace& space);

  Types& types_;
  absl::node_hash_map<const Namespace*, FileIndex> files_;
};

}  // namespace floe
