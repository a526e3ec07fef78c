#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/plan/symbol.h"
#include "compiler/project/project.h"
#include "model/schema.h"
#include "scheduler/ids.h"

namespace floe {

struct Namespace;

// The variables of one block. A name means, in this order: a variable of this or an enclosing
// block, `self` or an attribute of it, and a variable at the top level of the file.
struct Scope {
  enum class Kind : uint8_t {
    kFile,        // Its variables lie in the one global frame.
    kInstance,    // An implementation or the condition for one, in a frame of its own.
    kConstraint,  // A typedef's, in a frame of its own. It sees only `self`.
    kLoop,        // In a frame for each item.
    kBranch,      // It runs at most once, so it borrows the frame around it.
  };
  struct Variable {
    std::string_view name;
    uint32_t slot;
    std::vector<Site> assignments;  // None for the item of a comprehension or constraint.
    Span span;                      // Where its name first comes.
  };

  Kind kind = Kind::kFile;
  const Namespace* space = nullptr;
  const Scope* parent = nullptr;   // Only of kLoop and kBranch.
  const Entity* entity = nullptr;  // Of `self`, anywhere inside a kInstance.
  bool is_in_constraint = false;
  bool is_global = false;   // Its variables lie in the global frame.
  bool is_partial = false;  // An error hides some of its names, such as the entity of `self`.
  // While it is lowered, these count the slots of the frame for its variables and of that for its
  // results. They differ where its variables are global.
  uint32_t* frame_size = nullptr;
  uint32_t* results = nullptr;
  std::vector<Variable> variables;
  absl::flat_hash_map<std::string_view, uint32_t> position_by_name;

  [[nodiscard]] const Variable* find_here(std::string_view name) const {
    const auto found = position_by_name.find(name);
    return found == position_by_name.end() ? nullptr : &variables[found->second];
  }
};

// Where a variable lies.
struct Place {
  const Scope::Variable* variable = nullptr;  // Null if there is none.
  bool is_global = false;
  uint32_t hops = 0;
};

// One file's names.
struct Namespace {
  Unit unit;
  uint32_t number = 0;                // Its place among the files.
  const Namespace* parent = nullptr;  // `a` for `a::b`.
  SymbolTable symbols;                // What it defines, by bare name.
  std::vector<NameId> reads;          // The names of the attributes that its text reads.
  Scope scope;
  absl::flat_hash_map<std::string_view, const Namespace*> visible;
  std::vector<std::string_view> missing_imports;  // Their aliases, sorted.
  bool is_read_elsewhere = false;                 // Whether another file names a variable in it.

  [[nodiscard]] const std::string& name() const { return unit.name; }
  [[nodiscard]] std::string full_name(std::string_view bare_name) const;
  // For `a::b::name`, the namespace that `a::b` means here, or null.
  [[nodiscard]] const Namespace* qualifier_of(std::string_view path) const;
};

inline bool is_qualified(std::string_view path) { return path.find("::") != path.npos; }
inline std::string_view without_qualifier(std::string_view path) {
  return path.substr(path.rfind(':') + 1);
}
inline std::string_view qualifier(std::string_view path) {
  return is_qualified(path) ? path.substr(0, path.rfind("::")) : std::string_view();
}

// Looks in the scope and in the blocks around it.
Place find_in_blocks(const Scope& scope, std::string_view name);
// Looks at the top level of the scope's file, or of the one that the path names.
Place find_at_top_level(const Scope& scope, std::string_view path);
// For "did you mean".
std::vector<std::string_view> visible_names(const Scope& scope, std::string_view path);

}  // namespace floe
