#include "compiler/report/change_names.h"

#include <algorithm>

#include "model/operations/text.h"

namespace floe {

std::string name_of(Instance& instance, Subject subject) {
  return subject == Subject::kResources
             ? std::string(instance.slot(instance.entity->find("id")->slot).as_string())
             : spell(Value::of(&instance));
}

std::vector<NamedChange> sorted_changes(const Comparison& comparison, Subject subject) {
  std::vector<NamedChange> named;
  for (const Change& change : comparison.changes()) {
    named.push_back({name_of(change.instance(), subject), &change});
  }
  std::ranges::stable_sort(named, {}, &NamedChange::name);
  return named;
}

ChangeCounts count_changes(const Comparison& comparison) {
  ChangeCounts counts{.unchanged = comparison.unchanged()};
  for (const Change& change : comparison.changes()) {
    if (change.is_on_both_sides()) {
      ++counts.changed;
      counts.reordered += std::ranges::all_of(change.fields, &FieldChange::is_order_alone) ? 1 : 0;
    } else {
      ++(change.side() == kRight ? counts.added : counts.removed);
    }
  }
  return counts;
}

}  // namespace floe
