#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/diff/change_list.h"
#include "compiler/diff/field_lines.h"

namespace floe {

// What is told of one instance, of several that change alike, or of the variables.
struct Entry {
  std::string_view type;  // Empty for the variables.
  Lines lines;
};

enum class Grouping : uint8_t { kNone, kOfEqualChanges };

// In the order of the list, with each group in the place of its first instance.
std::vector<Entry> make_entries(Wording& wording, const ChangeList& list, Grouping grouping);

// Such as "1 instance added, 0 changed, 0 removed, 9 unchanged."
std::string total_of(const ChangeList& list, Subject subject);

}  // namespace floe
