#include "compiler/eval/stranded.h"

#include <cstdint>

#include "compiler/eval/construction.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/reads.h"
#include "compiler/plugins/attempt.h"
#include "compiler/runtime/steps.h"
#include "compiler/runtime/work_meter.h"
#include "scheduler/controls.h"

namespace floe::eval {

void StrandedConstructors::run() {
  if (parts_.construction.is_eager()) {
    return;
  }
  // A constructor can end a lookup, and so give another its key, without queueing anything.
  do {
    for (const WaiterId id : parts_.steps.take_changed()) {
      if (const Step& step = parts_.steps[id]; step.kind != Step::Kind::kFree) {
        parts_.meter.tick();
        for (const Node* input : inputs_of(step)) {
          run(id, *input, *step.frame, /*is_in_constructor=*/false);
        }
      }
    }
  } while (parts_.controls.queued() == 0 && parts_.steps.has_changed());
}

bool StrandedConstructors::run(WaiterId id, const Node& expression, Frame& frame,
                               bool is_in_constructor) {
  const Node& node = resolve(expression, frame);
  if (node.op < Op::kList) {
    const Value value = parts_.reads.peek(node, frame);
    if (value.is(Value::Tag::kPending) && is_in_constructor) {
      revisit_when_set(id, value.as_pending());
    }
    return !value.is(Value::Tag::kPending);
  }
  const bool is_constructor = node.op == Op::kConstruct;
  if ((has_own_steps(node.op) || is_constructor) && !frame.result_of(node).is_unset()) {
    return true;
  }
  if (has_own_steps(node.op)) {
    return false;
  }
  bool has_value = true;
  for (const Node* operand : node.operands.first(node.strict)) {
    has_value = run(id, *operand, frame, is_in_constructor || is_constructor) && has_value;
  }
  if (has_value && is_constructor) {
    try {
      frame.result_of(node) = parts_.construction.construct(node.as<ConstructNode>(), frame);
    } catch (const MissingValue& missing) {
      revisit_when_set(id, missing.pending.as_pending());
      return false;
    }
  }
  return has_value;
}

// The scheduler wakes a step only at its last need, so another step waits for this one need.
void StrandedConstructors::revisit_when_set(WaiterId id, Value& slot) {
  const Step& step = parts_.steps[id];
  if (!awaited_.emplace(&slot, step.age).second) {
    return;
  }
  Draft revisit = parts_.steps.open({.kind = Step::Kind::kRevisit,
                                     .is_tentative = true,
                                     .index = static_cast<uint32_t>(id),
                                     .node = step.node,
                                     .frame = step.frame});
  parts_.steps.read(revisit, slot, step.node->site);
  parts_.steps.start(revisit);
}

}  // namespace floe::eval
