#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/plan/link.h"
#include "compiler/plan/program.h"
#include "compiler/types/hierarchy.h"
#include "compiler/types/signature.h"
#include "compiler/types/typed_node.h"
#include "compiler/types/typed_trees.h"
#include "compiler/types/value_type.h"

namespace floe {

// The types of a program, which may have errors. It infers on demand: typing a file visits another
// only for a variable that it reads there. No result depends on the order of the questions. For one
// thread at a time.
class Types {
 public:
  // The arguments must outlive it, unless note_edit() replaces them.
  Types(const Program& program, const Linkage& linkage, const Signatures& signatures);

  // All its nodes have their types.
  TypedFile file(const Namespace& space);
  // Call it once these files were planned again in the same program, and that was linked again. It
  // ends the life of every typed node, and keeps what is known of the entities.
  void note_edit(std::span<const Namespace* const> edited, const Linkage& linkage,
                 const Signatures& signatures);

  ValueType type_of(TypedVariable& variable);
  // What a bare name means to a template that is called in this scope. Empty if it means nothing.
  std::optional<ValueType> type_of_name(const Scope& scope, std::string_view name);
  // What `owner.name` means. Its attribute is null if there is none, or the entity is not known.
  Hierarchy::Member member(const ValueType& owner, std::string_view name);
  // The type of `owner.name`, which is any if there is no such attribute.
  ValueType type_of_member(const ValueType& owner, std::string_view name);
  // The type of a parameter or of the result of the plugin with this full name.
  [[nodiscard]] ValueType type_of(const Annotation& annotation, std::string_view plugin) const;
  // The built-in type, typedef or entity that a kNamed annotation names, if any.
  [[nodiscard]] std::optional<Type> declared_type(const Annotation& annotation,
                                                  std::string_view plugin) const;

  // The full name of the plugin. Empty if there is none.
  [[nodiscard]] std::string_view callee(const CallNode& call) const;
  // Null if it is not known.
  [[nodiscard]] const PluginSignature* signature(const CallNode& call) const;
  // The file's own statements first, then its implementations, conditions and constraints.
  std::span<const Body* const> bodies(const Namespace& space) { return trees_.bodies(space); }

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Linkage& linkage() const { return *linkage_; }
  [[nodiscard]] Span span(const TypedNode& node) const { return program_.span(node.node->site); }
  Hierarchy& hierarchy() { return hierarchy_; }
  // The nodes, inputs and entities visited so far.
  [[nodiscard]] uint64_t steps() const { return steps_ + trees_.steps() + hierarchy_.steps(); }

 private:
  void infer(TypedNode& root);
  // Sets the variable or the signature that the node names.
  void bind(TypedNode& node);
  // The nodes whose types decide this type, one for each index. Null after the last.
  static TypedNode* input(TypedNode& node, size_t index);
  static TypedNode* input(const TypedVariable& variable, size_t index);
  // These need the types of all inputs.
  static const ValueType& type_of_variable(TypedVariable& variable);
  ValueType compute(TypedNode& node);
  ValueType read(TypedNode& node, const ValueType& owner, std::string_view name);
  ValueType result_of_lookup(TypedNode& node);
  ValueType result_of_call(const TypedNode& call);
  std::optional<ValueType> result_of_generic(const TypedNode& call, std::string_view plugin);

  const Program& program_;
  const Linkage* linkage_;
  const Signatures* signatures_;
  Hierarchy hierarchy_{program_.schema};
  TypedTrees trees_{program_, hierarchy_};
  uint64_t steps_ = 0;
};

// The entity, typedef or implementation that a name means in this file, or null.
const Symbol* find_definition(const Namespace& space, std::string_view path);

}  // namespace floe
