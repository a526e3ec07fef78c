#include "compiler/eval/error_state.h"

#include <limits>
#include <utility>

#include "compiler/eval/rejection.h"
#include "compiler/plan/errors.h"

namespace floe {

ErrorState::ErrorState(const Program& program, ValueArena& values, Controls scheduler)
    : program_(program),
      values_(values),
      scheduler_(scheduler),
      errors_(program),
      warnings_(program),
      errors_before_read_(program.schema.relations.size(), std::numeric_limits<size_t>::max()) {}

Diagnostic ErrorState::error_at(const Node& node, Fault fault, std::string message) const {
  return Diagnostic::error(fault, span_of(node), std::move(message));
}

void ErrorState::log(Diagnostic error, const Instance* subject) {
  add(std::move(error), {subject, subject == nullptr ? nullptr : subject->creator}, nullptr);
}

// The value came from whatever runs, which need not be what made the subject.
void ErrorState::log_rejection(Diagnostic error, Instance& subject, const Attribute& attribute,
                               Site site) {
  add(std::move(error), {&subject, self_ == &subject ? subject.creator : self_}, &attribute);
  if (has_new_error_) {
    DiagnosticDetails& about = errors_.last().details();
    about.writes.push_back(write_at(site, subject, attribute, program_));
    about.location = about.location.is_located() ? about.location : about.writes.back().statement;
  }
}

void ErrorState::report(Diagnostic diagnostic) {
  diagnostic.span = diagnostic.span.is_located() ? diagnostic.span : program_.span(site_);
  if (diagnostic.severity == Severity::kError) {
    log(std::move(diagnostic), self_);
  } else {
    warn(std::move(diagnostic));
  }
}

void ErrorState::add(Diagnostic error, const ErrorLog::Origin& origin, const void* topic) {
  // Putting it into words takes as long as many statements, and a loop may fail without end.
  constexpr uint64_t kStepsPerError = 50;
  values_.charge(kStepsPerError);
  has_new_error_ = errors_.add(std::move(error), origin, topic);
  if (!scheduler_.has_frozen()) {
    errors_before_first_freeze_ = errors_.size();
  }
}

Value ErrorState::fail(const Node& node, const eval::Frame& frame, Diagnostic error) {
  if (constraint_depth_ != 0) {
    error.with_note("while checking a value for this", program_.span(site_));
  }
  log(std::move(error), frame.self);
  return abandon(node);
}

Value ErrorState::abandon(const Node& node) {
  abandoned_nodes_.insert(&node);
  return Value::failed();
}

void ErrorState::abandon(Instance& instance, const Field& written, Site site) {
  abandoned_writes_.insert(written.attribute);
  if (!std::exchange(has_new_error_, false)) {
    return;
  }
  Diagnostic& error = errors_.last();
  DiagnosticDetails& about = error.details();
  // inmanta-core names only the innermost write, unless the constructor itself does the outer one.
  if (about.writes.empty() ||
      (about.writes.back().is_inverse && instance.entity->is_key(written))) {
    about.writes.push_back(write_at(site, instance, *written.attribute, program_));
  }
  if (error.fault == Fault::kEmpty) {
    about.location = about.writes.front().statement;
  }
}

void ErrorState::cut_short(const LimitExceeded& limit) {
  ErrorLog log(program_);
  log.add(limit_error(limit, program_.span(site_)), self_);
  limit_ = log.entries().front();
}

}  // namespace floe
