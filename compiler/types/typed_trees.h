#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "compiler/plan/program.h"
#include "compiler/types/hierarchy.h"
#include "compiler/types/typed_node.h"
#include "model/arena.h"

namespace floe {

// Builds the typed nodes and the variables of each file on first use, without their types.
class TypedTrees {
 public:
  TypedTrees(const Program& program, Hierarchy& hierarchy)
      : program_(program), hierarchy_(hierarchy) {}

  // Each comes after its parent.
  std::span<TypedNode* const> nodes(const Namespace& space);
  std::span<const Body* const> bodies(const Namespace& space);
  // The variable of a read or an assignment in this scope. Null for the `self` of a constraint.
  TypedVariable* variable(const VariableNode& node, const Scope& scope);
  TypedVariable* variable(const Place& place, const Scope& scope);
  // Frees all nodes and variables, as those of any file may have read an edited one.
  void note_edit(std::span<const Namespace* const> edited);

  [[nodiscard]] uint64_t steps() const { return steps_; }

 private:
  // The scope that opens a variable's frame, which is null for the global one, and its slot there.
  using Slot = std::pair<const Scope*, uint32_t>;

  static Slot slot_of(const Scope& scope, bool is_global, uint32_t hops, uint32_t slot);
  TypedVariable* variable(Slot slot);
  TypedNode make(const Node& written, const Scope& scope, const TypedNode* parent,
                 bool always_runs);
  void add_operands(TypedNode& node);
  void list_operands(const TypedNode& node);
  void list_arguments(const TypedNode& constructor);
  void declare(const Scope& scope);
  void note_globals(const Namespace& space);

  const Program& program_;
  Hierarchy& hierarchy_;
  // These two hold across edits, and are empty until they are needed.
  std::vector<absl::InlinedVector<const Body*, 2>> bodies_;  // By namespace.
  std::vector<const Namespace*> homes_;                      // By global slot.

  std::unique_ptr<Arena> arena_ = std::make_unique<Arena>();
  absl::flat_hash_map<const Namespace*, std::span<TypedNode*>> files_;
  absl::node_hash_map<Slot, TypedVariable> variables_;
  std::vector<TypedNode> operands_;  // Scratch.
  uint64_t steps_ = 0;
};

}  // namespace floe
