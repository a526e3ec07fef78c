#include "scheduler/freeze_order.h"

#include <utility>

#include "scheduler/scheduler.h"

namespace floe {

struct FreezeOrder::Learning {};

FreezeOrder::FreezeOrder(FreezeOrderOptions options) : options_(std::move(options)) {}
FreezeOrder::~FreezeOrder() = default;

bool FreezeOrder::retry(const Scheduler& attempt) {
  if (attempt.journal_.has_late_write) failure_ = {OrderFailure::Reason::kGaveUp, {{}}, {}, {}, 0};
  return false;
}

const scheduling::Guidance* FreezeOrder::guidance() const { return nullptr; }

}  // namespace floe
