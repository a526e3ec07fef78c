#include "compiler/eval/promises.h"

#include <absl/container/flat_hash_set.h>

#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/reads.h"
#include "compiler/plan/program.h"
#include "compiler/runtime/steps.h"
#include "model/instance_store.h"
#include "model/value_arena.h"
#include "scheduler/scheduler.h"

namespace floe::eval {

Promise* Promises::make(Targets targets, Frame& frame, bool is_brief) {
  parts_.values.charge(targets.size());
  Promise* first = nullptr;
  Promise** end = &first;
  for (const AttributeNode* target : targets) {
    if (parts_.expressions.needs_nothing(target->operand(0), frame)) {
      const Field* field = parts_.reads.locate(*target, frame).field;
      if (field == nullptr) {
        doubt(*target, frame);
      }
      // Its step would do nothing, or open a promise that is kept before anything else happens.
      if (field == nullptr || !field->attribute->is_delayed() || is_brief) {
        continue;
      }
    }
    *end = parts_.values.arena().make(Promise{});
    Draft seek = parts_.steps.open({.kind = Step::Kind::kPromise,
                                    .is_tentative = true,
                                    .node = target,
                                    .frame = &frame,
                                    .subject = *end});
    parts_.expressions.prepare(target->operand(0), frame, seek);
    parts_.steps.start(seek);
    end = &(*end)->next;
  }
  return first;
}

void Promises::run_seek(Step& step) {
  const auto [instance, field] = parts_.reads.locate(*step.node, *step.frame);
  Promise& promise = *step.promises();
  if (field == nullptr) {
    doubt(step.node->as<AttributeNode>(), *step.frame);
  } else if (field->attribute->is_delayed() && promise.state == Promise::State::kSeeking) {
    promise.state = Promise::State::kOpen;
    promise.list = parts_.store.members(*instance, *field).variable;
    parts_.scheduler.promise(promise.list);
  }
}

void Promises::keep(Promise* promises) {
  for (Promise* promise = promises; promise != nullptr; promise = promise->next) {
    if (std::exchange(promise->state, Promise::State::kKept) == Promise::State::kOpen) {
      parts_.scheduler.keep_promise(promise->list);
    }
  }
}

void Promises::doubt(const AttributeNode& target, Frame& frame) {
  frame.retain();
  doubtful_.emplace_back(&target, &frame);
}

void Promises::report_unsound_targets() {
  ErrorLog& errors = parts_.errors.logged();
  absl::flat_hash_set<uint32_t> reported;
  for (const Diagnostic& error : errors.entries()) {
    reported.insert(error.span.begin);
  }
  // Each `if` and `for` around an assignment has its own copy of the target.
  absl::flat_hash_set<std::pair<uint32_t, const Instance*>> checked;
  for (const auto& [target, frame] : doubtful_) {
    const uint32_t place = parts_.program.span(target->site).begin;
    if (reported.contains(place) || !checked.emplace(place, frame->self).second) {
      continue;
    }
    const size_t earlier_errors = errors.size();
    check(*target, *frame);
    if (errors.size() != earlier_errors) {
      errors.last().with_note("that is an error even in a branch that is not taken");
    }
  }
}

// An empty optional relation or a list on the way is no error.
bool Promises::check(const Node& path, Frame& frame) {
  const Node& node = resolve(path, frame);
  if (node.op == Op::kUndefined) {
    report_invalid(parts_.errors, node, frame);
  } else if (node.op == Op::kItself) {
    return check(node.operand(0), frame);
  } else if (node.op == Op::kAttribute &&
             (!check(node.operand(0), frame) ||
              require_field(parts_.errors, node.as<AttributeNode>(), frame,
                            parts_.reads.peek(node.operand(0), frame)) == nullptr)) {
    return false;
  }
  return !parts_.reads.locate(node, frame).is_many() && parts_.reads.peek(node, frame).is_ready();
}

}  // namespace floe::eval
