#include "compiler/runtime/steps.h"

#include <algorithm>
#include <span>
#include <utility>

#include "model/slot.h"

namespace floe::eval {

void Steps::wait(WaiterId id, Value& slot, Site site, uint32_t position, Reading reading) {
  if (slot.is_unset()) {
    scheduler_.wait_for(id, variable_of(scheduler_, slot), site);
  } else if (slot.is(Value::Tag::kMembers)) {
    const VariableId list = slot.as_members().variable;
    const Seniority place = seniority((*this)[id].age, position);
    if (reading == Reading::kGradual) {
      Controls(scheduler_).wait_for_end(id, list, site, place);
    } else {
      Controls(scheduler_).wait_for(id, list, site, place);
    }
  }
}

std::vector<WaiterId> Steps::take_changed() {
  if (!std::exchange(notes_changes_, true)) {
    return live();
  }
  std::erase_if(changed_, [&](WaiterId id) { return (*this)[id].kind == Step::Kind::kFree; });
  return oldest_first(std::exchange(changed_, {}));
}

std::vector<WaiterId> Steps::oldest_first(std::vector<WaiterId> ids) const {
  std::ranges::sort(ids, {}, [&](WaiterId id) { return std::pair((*this)[id].age, id); });
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  return ids;
}

void Steps::begin_reads(const Draft& draft) {
  for (const Read& read : std::span(reads_).subspan(draft.first_read)) {
    wait(draft.id, *read.slot, read.site, read.position, read.reading);
  }
  reads_.resize(draft.first_read);
}

}  // namespace floe::eval
