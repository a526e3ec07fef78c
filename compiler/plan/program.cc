#include "compiler/plan/program.h"

#include <algorithm>

namespace floe {

bool Program::may_hide(const Namespace& space, std::string_view path) const {
  if (definitions.lost_names.contains(without_qualifier(path))) {
    return true;
  }
  if (is_qualified(path)) {
    if (const Namespace* home = space.qualifier_of(path)) {
      return home->unit.syntax().is_unreadable;
    }
    return std::ranges::binary_search(space.missing_imports, qualifier(path)) ||
           std::ranges::binary_search(space.unit.syntax().lost_names,
                                      without_qualifier(qualifier(path)));
  }
  for (const Namespace* around = &space; around != nullptr; around = around->parent) {
    if (around->unit.syntax().is_unreadable) {
      return true;
    }
  }
  return false;
}

}  // namespace floe
