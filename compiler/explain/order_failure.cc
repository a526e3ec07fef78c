#include "compiler/explain/order_failure.h"

#include <fmt/core.h>

#include <optional>
#include <string>

#include "compiler/eval/rejection.h"

namespace floe {
namespace {

// Of a long cycle, the first steps and the last are shown.
constexpr size_t kMostSteps = 6;

class FailureExplainer {
 public:
  FailureExplainer(const Program& program, const SourceMap& sources)
      : program_(program), sources_(sources) {}

  Diagnostic tell_cycle(const OrderFailure& failure, const SchedulerStats& stats) {
    const ConflictStep& first = failure.steps.front();
    Diagnostic error = Diagnostic::error(
        Fault::kFreezeOrder, span(first.read),
        fmt::format("{}: `{}` gains a member only after it is read as complete",
                    verdict(failure, stats), list_name(first.frozen, first.read)));
    error.with_label(freeze_label(first.members));
    const size_t size = failure.steps.size();
    for (size_t i = 0; i < size; ++i) {
      const ConflictStep& step = failure.steps[i];
      if (i >= kMostSteps && i + 1 != size) {
        if (i + 2 == size) {
          error.with_note(fmt::format("and so on, through {} more lists", size - 1 - kMostSteps));
        }
        continue;
      }
      if (i != 0) {
        error.with_note(
            fmt::format("`{}` is read as complete too", list_name(step.frozen, step.read)),
            span(step.read), freeze_label(step.members));
      }
      add_effect(error, step);
    }
    if (failure.reached_max_restarts && stats.restarts != 0) {
      error.with_note("floe was still learning, so a higher `--max-restarts` may find an order");
    }
    return error.with_help(
        "base the decision on something that does not depend on its outcome, "
        "such as an attribute, or read the list gradually with `for`");
  }

  Diagnostic tell_without_cycle(const OrderFailure& failure, const SchedulerStats& stats) {
    Diagnostic error = tell_late_write(failure, verdict(failure, stats));
    if (failure.reason == RunResult::kGaveUp) {
      error.with_help(
          fmt::format("an order may still exist: {}add a `relation_precedence_policy`",
                      failure.reached_max_restarts ? "raise `--max-restarts`, or " : ""));
    }
    return error;
  }

  Diagnostic tell_refusal(const OrderFailure& failure, std::span<const Note> lasting_effects) {
    Diagnostic error = tell_late_write(failure, "a restart would repeat what a plugin did");
    error.notes.insert(error.notes.end(), lasting_effects.begin(), lasting_effects.end());
    return error.with_help(
        "add a `relation_precedence_policy` to project.yml, or pass `--max-restarts 100` (also in "
        "FLOE_FLAGS) if plugins may do that again");
  }

  [[nodiscard]] std::string tell_restart(const LateWrite& cause) const {
    const auto at = [&](const char* lead, std::optional<Site> site) {
      return span(site).is_located() ? lead + sources_.location(span(site)) : "";
    };
    return fmt::format("`{}` gained a member{} after it was frozen{}",
                       list_name(cause.relation, cause.read), at(" at ", cause.write),
                       at(" for ", cause.read));
  }

  void tell_choice(Diagnostic& error, const ConflictStep& choice) const {
    error.with_note(fmt::format("`{}` was frozen by choice, which led to a write to `{}`",
                                list_name(choice.frozen, choice.read),
                                list_name(choice.affected, std::nullopt)),
                    span(choice.read), freeze_label(choice.members));
    error.with_note("another order may not have this error: `floe check-order` tries some");
  }

 private:
  static std::string verdict(const OrderFailure& failure, const SchedulerStats& stats) {
    if (failure.reason == RunResult::kNoOrder) {
      return "no order exists";
    }
    const uint64_t restarts = stats.restarts + stats.search_attempts;
    return fmt::format("gave up after {} restart{}", restarts, restarts == 1 ? "" : "s");
  }

  [[nodiscard]] Diagnostic tell_late_write(const OrderFailure& failure,
                                           std::string_view outcome) const {
    const ConflictStep& step = failure.steps.back();
    Diagnostic error =
        Diagnostic::error(Fault::kFreezeOrder, span(step.site),
                          fmt::format("{}: `{}` gained a member after it was frozen", outcome,
                                      list_name(failure.late_relation, failure.late_read)));
    error.with_label("late write")
        .with_note(failure.late_read ? "it was frozen for this read"
                                     : "it was frozen because of a precedence rule",
                   span(failure.late_read), freeze_label(failure.late_members));
    if (step.read && step.read != failure.late_read) {
      error.with_note(
          fmt::format("the write came after `{}` was frozen", list_name(step.frozen, step.read)),
          span(step.read));
    }
    return error;
  }

  [[nodiscard]] Span span(std::optional<Site> site) const {
    return program_.span(site.value_or(Site{}));
  }
  [[nodiscard]] const Attribute& attribute(RelationId relation) const {
    return *program_.schema.relations[static_cast<uint32_t>(relation)];
  }

  // As the read spells it, such as `web.files`, unless that is `self.files` or a whole plugin call.
  [[nodiscard]] std::string list_name(RelationId relation, std::optional<Site> read) const {
    const Attribute& list = attribute(relation);
    const std::string_view text = span(read).is_located() ? sources_.text(span(read)) : "";
    if (text.ends_with("." + list.name) && !text.starts_with("self.")) {
      return std::string(text);
    }
    return std::string(without_qualifier(list.full_name()));
  }

  static std::string freeze_label(uint32_t members) {
    return fmt::format("this needs the list complete, so it was frozen with {} member{}", members,
                       members == 1 ? "" : "s");
  }

  void add_effect(Diagnostic& error, const ConflictStep& step) const {
    const Attribute& affected = attribute(step.affected);
    std::string name = fmt::format("`{}`", list_name(step.affected, std::nullopt));
    if (step.effect == ConflictStep::Effect::kMadeCandidate) {
      error.with_note(fmt::format("only then does something wait for {}", name), span(step.site));
      return;
    }
    if (affected.inverse != nullptr) {
      name += fmt::format(", the other end of `{}`",
                          list_name(affected.inverse->relation, std::nullopt));
    }
    const bool is_late = step.effect == ConflictStep::Effect::kLateWrite;
    error.with_note(is_late ? "that led to a write to a frozen list" : "that led to a write",
                    span(step.site), fmt::format("{}write to {}", is_late ? "late " : "", name));
  }

  const Program& program_;
  const SourceMap& sources_;
};

}  // namespace

std::string describe_restart(const LateWrite& cause, const Program& program,
                             const SourceMap& sources) {
  return FailureExplainer(program, sources).tell_restart(cause);
}

void note_choice(Diagnostic& error, const FreezeOrder& order, const Evaluator& attempt,
                 const SourceMap& sources) {
  if (const std::optional<ConflictStep> choice = order.find_choice()) {
    FailureExplainer(attempt.program(), sources).tell_choice(error, *choice);
  }
}

Diagnostic order_failure_error(const OrderFailure& failure, const SchedulerStats& stats,
                               std::span<const Note> lasting_effects, const Evaluator& last_attempt,
                               const SourceMap& sources) {
  const Program& program = last_attempt.program();
  FailureExplainer teller(program, sources);
  Diagnostic error;
  if (!lasting_effects.empty()) {
    error = teller.tell_refusal(failure, lasting_effects);
  } else if (failure.is_cycle) {
    error = teller.tell_cycle(failure, stats);
  } else {
    error = teller.tell_without_cycle(failure, stats);
  }
  if (const LateMember late = last_attempt.late_member(failure.late_relation);
      late.instance != nullptr) {
    const Attribute& relation =
        *program.schema.relations[static_cast<uint32_t>(failure.late_relation)];
    DiagnosticDetails& about =
        error.about(relation.name, Value::of(late.instance), late.member).details();
    about.writes.push_back(write_at(late.site, *late.instance, relation, program));
    about.location = program.span(late.site);
  }
  return error;
}

}  // namespace floe
