#include "compiler/eval/steps.h"

#include <algorithm>
#include <span>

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

std::vector<WaiterId> Steps::live() const {
  std::vector<WaiterId> ids;
  for (uint32_t index = 0; ids.size() < live_; ++index) {
    if (const auto id = static_cast<WaiterId>(index); (*this)[id].kind != Step::Kind::kFree) {
      ids.push_back(id);
    }
  }
  std::ranges::stable_sort(ids, {}, [&](WaiterId id) { return (*this)[id].age; });
  return ids;
}

WaiterId Steps::grow() {
  if (size_ % kChunkSize == 0) {
    chunks_.push_back(static_cast<Step*>(arena_.allocate(kChunkSize * sizeof(Step))));
  }
  const WaiterId id = scheduler_.add_waiter();
  assert(static_cast<uint32_t>(id) == size_);
  ++size_;
  return id;
}

void Steps::begin_reads(const Draft& draft) {
  for (const Read& read : std::span(reads_).subspan(draft.first_read)) {
    wait(draft.id, *read.slot, read.site, read.position, read.reading);
  }
  reads_.resize(draft.first_read);
}

}  // namespace floe::eval
