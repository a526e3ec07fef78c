#include "compiler/eval/damage.h"

#include <limits>
#include <utility>

#include "compiler/plan/errors.h"

namespace floe {

Damage::Damage(const Program& program, ValueArena& values, const Scheduler& scheduler)
    : program_(program),
      values_(values),
      scheduler_(scheduler),
      errors_(program),
      warnings_(program),
      errors_before_read_(program.schema.relations.size(), std::numeric_limits<size_t>::max()) {}

Diagnostic Damage::error_at(const Node& node, Fault fault, std::string message) const {
  return Diagnostic::error(fault, program_.span(node.site), std::move(message));
}

void Damage::log(Diagnostic error, const Instance* subject, const void* topic) {
  // Putting it into words takes as long as many statements, and a loop may fail without end.
  constexpr uint64_t kStepsPerError = 50;
  values_.charge(kStepsPerError);
  errors_.add(std::move(error), subject, topic);
  if (!scheduler_.has_frozen()) {
    errors_before_first_freeze_ = errors_.size();
  }
}

Value Damage::fail(const Node& node, const Instance* subject, Diagnostic error) {
  if (constraint_depth_ != 0) {
    error.with_note("while checking a value for this", program_.span(site_));
  }
  log(std::move(error), subject);
  return abandon(node);
}

Value Damage::abandon(const Node& node) {
  abandoned_nodes_.insert(&node);
  return Value::failed();
}

void Damage::cut_short(const LimitExceeded& limit) {
  ErrorLog log(program_);
  log.add(limit_error(limit, program_.span(site_)), self_);
  limit_ = log.entries().front();
}

}  // namespace floe
