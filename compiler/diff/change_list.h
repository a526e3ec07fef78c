#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/wording.h"

namespace floe {

struct NamedChange {
  std::string name;
  std::string owner;  // As Wording has it.
  const Change* change;

  [[nodiscard]] std::string title() const { return owner.empty() ? name : name + " of " + owner; }
  [[nodiscard]] std::string_view type() const { return change->instance().entity->name; }
};

struct ChangeCounts {
  size_t added = 0;
  size_t removed = 0;
  size_t changed = 0;
  size_t reordered = 0;  // The changed instances that differ in order alone.
};

// The changes of a comparison that are asked for.
struct ChangeList {
  std::vector<NamedChange> changes;  // By name, so that the order says nothing of ids.
  std::vector<const FieldChange*> variables;
  std::map<std::string_view, ChangeCounts> counts_by_type;
  ChangeCounts counts;
  size_t unchanged = 0;
  size_t left_out = 0;  // Changes that match no pattern.

  [[nodiscard]] bool empty() const { return changes.empty() && variables.empty(); }
};

// All changes, or those that match one of the patterns: a pattern is a type, or a part of a name in
// which `*` stands for any text. Throws CommandError for one that matches nothing in either model.
ChangeList list_changes(Wording& wording, const std::vector<std::string>& patterns = {});

// Without the main file's namespace.
std::string_view short_type(std::string_view type);

}  // namespace floe
