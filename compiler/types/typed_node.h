#pragma once

#include <absl/container/inlined_vector.h>

#include <cassert>
#include <cstdint>
#include <span>

#include "compiler/plan/program.h"
#include "compiler/types/signature.h"
#include "compiler/types/value_type.h"

namespace floe {

// How far inference is with a node or a variable. What depends on itself is of any type.
enum class Inference : uint8_t { kNotBegun, kBegun, kDone, kCyclic };

struct TypedVariable {
  const Scope::Variable* declaration = nullptr;
  const Scope* scope = nullptr;
  // The values that are assigned to it, and the loop or comprehension whose item it is.
  absl::InlinedVector<TypedNode*, 1> values;
  TypedNode* loop = nullptr;
  ValueType type;
  bool is_typed = false;
  bool is_read = false;  // Complete for a local variable, once its file is typed.
};

// A node of a plan, with its type and what its name means. The tree has only what the text has, so
// its operands differ from those of the plan in these cases:
// - A constructor has only the arguments that are written, each with its `receiver`: the keys,
//   the `**` arguments, the others, and last those whose keyword names no attribute.
// - `d[k] is defined` is a kIsDefined of a kSubscript.
// - A kSelfOr has no operands, and remains only where a descendant has such an attribute.
// - A kItemOr is replaced by its value.
struct TypedNode {
  Op op = Op::kConstant;
  Inference inference = Inference::kNotBegun;
  bool always_runs = false;  // In every compile that succeeds.
  bool has_rivals = false;   // In a descendant, the name of `attribute` has another type.
  const Node* node = nullptr;
  const Scope* scope = nullptr;
  const TypedNode* parent = nullptr;  // Null for the root of a body.
  std::span<TypedNode> operands;
  ValueType type;

  // Each is null if it does not apply, or is not known.
  const Attribute* attribute = nullptr;  // That it reads, assigns or searches.
  const Attribute* receiver = nullptr;   // What a constructor's keyword argument sets.
  TypedVariable* variable = nullptr;     // That it reads or assigns.
  const PluginSignature* signature = nullptr;

  [[nodiscard]] const TypedNode& operand(size_t index) const {
    assert(index < operands.size());
    return operands[index];
  }
  template <typename T>
  [[nodiscard]] const T& as() const {
    return node->as<T>();
  }
};

// The nodes of all the bodies of one file, each after its parent.
using TypedFile = std::span<const TypedNode* const>;

}  // namespace floe
