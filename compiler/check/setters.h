#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "compiler/check/project_facts.h"
#include "compiler/types/types.h"

namespace floe {

// The attribute that a constructor's instance is written to, as in `host.files += [File()]`. Null
// if there is none, or if a descendant gives its name another meaning.
const Attribute* destination_of(const TypedNode& constructor);

// Finds what may set an attribute that a constructor leaves out. It types only the files that write
// an attribute of that name, or its other end.
class Setters {
 public:
  Setters(Types& types, ProjectFacts& facts) : types_(types), facts_(facts) {}

  // After an error of the front end, any implementation may have been meant for any entity.
  bool may_set(const TypedNode& constructor, const Attribute& attribute, bool has_errors);
  // As Types::note_edit().
  void note_edit();

  // The nodes and writes visited so far.
  [[nodiscard]] uint64_t steps() const { return steps_; }

 private:
  // An instance takes part in `owner.name = value` on either side.
  enum class Side : uint8_t { kOwner, kValue };
  // The entity is the one that the text tells, or null. A `**` argument has the name kUnknown.
  using Key = std::tuple<NameId, Side, const Entity*>;
  struct Writes {
    bool is_for_any = false;                             // Instance of that entity or a descendant.
    bool is_for_exact = false;                           // Any instance of that very entity.
    absl::flat_hash_set<const Scope*> implementations;   // That write to `self`.
    absl::flat_hash_set<const TypedNode*> constructors;  // Whose instances are written to.
  };

  bool is_set_by_implementation(const Entity& entity, NameId name);
  void gather(NameId name);
  void add_writes(const TypedNode& node);
  void add(NameId name, Side side, const TypedNode& subject);
  bool is_written(const TypedNode& constructor, NameId name, Side side, bool has_errors);
  bool runs_any(const Entity& entity, const absl::flat_hash_set<const Scope*>& implementations);
  bool may_share_instance(const TypedNode& constructor,
                          const absl::flat_hash_set<const TypedNode*>& others);

  Types& types_;
  ProjectFacts& facts_;
  absl::flat_hash_map<const Entity*, absl::flat_hash_set<NameId>> set_by_implementations_;
  absl::flat_hash_set<NameId> gathered_names_;
  absl::flat_hash_set<uint32_t> gathered_files_;
  absl::flat_hash_map<Key, Writes> writes_;
  uint64_t steps_ = 0;
};

}  // namespace floe
