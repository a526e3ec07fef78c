#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/container/node_hash_map.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/project/project.h"
#include "compiler/types/types.h"

namespace floe {

// What the rules need to know of the whole project. Each fact is gathered on first use. Those about
// statements come from a summary of each file, so an edit costs only its own file.
class ProjectFacts {
 public:
  explicit ProjectFacts(Types& types) : types_(types), program_(types.program()) {}

  // As Types::note_edit().
  void note_edit(const Namespace& edited);

  // The doubts that can come true in this project.
  Doubts doubts();
  // The files that may write an attribute of this name, by number. With NameId::kUnknown, those
  // that give a constructor a `**` argument.
  const absl::flat_hash_set<uint32_t>& writers(NameId name);
  // Whether the name stands in text that an error hides, which may have been meant to write it.
  bool is_in_error(NameId name);

  // Whether an `implement` statement names the implementation.
  bool is_used(const Body& implementation);
  // Whether the file that defines the entity has an `implement` statement for it.
  bool is_implemented_at_home(const Entity& entity);
  // Whether an implementation is for this entity, or for an ancestor other than `std::Entity`.
  bool has_implementations(const Entity& entity);
  bool has_descendants(const Entity& entity);
  // Whether the name stands in a model file of the module that the project does not import.
  bool is_in_unread_file(const Module& module, const Project& project, std::string_view name);

  // The nodes and definitions visited so far.
  [[nodiscard]] uint64_t steps() const { return steps_; }

 private:
  struct Summary {
    std::vector<NameId> written;
    std::vector<NameId> in_error;
    Doubts doubts = 0;
  };
  struct Implements {
    std::vector<bool> is_used;             // By body.
    std::vector<bool> has_implementation;  // By entity.
    std::vector<bool> has_descendants;     // By entity.
  };

  void summarize_all();
  Summary summarize(const Namespace& space);
  void add_to_summary(const Node& node, const SourceFile& source, Summary& summary) const;
  void add_words(std::string_view text, std::vector<NameId>& names) const;
  // Adds the file's summary to the totals, or takes it away.
  void count(uint32_t file, int change);
  const Implements& implements();

  Types& types_;
  const Program& program_;
  std::vector<Summary> summaries_;  // By file.
  absl::node_hash_map<NameId, absl::flat_hash_set<uint32_t>> writers_;
  absl::flat_hash_map<NameId, int> files_with_error_;
  int files_with_unknowns_ = 0;
  int files_with_python_ = 0;
  std::optional<Implements> implements_;
  absl::flat_hash_map<const Namespace*, absl::flat_hash_set<const Entity*>> implemented_at_home_;
  absl::flat_hash_map<std::string, absl::flat_hash_set<std::string>> unread_words_;  // By module.
  uint64_t steps_ = 0;
};

}  // namespace floe
