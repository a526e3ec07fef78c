#include "compiler/eval/stranded.h"

#include <cstdint>

#include "compiler/eval/expressions.h"
#include "compiler/eval/machine.h"
#include "compiler/eval/paths.h"
#include "compiler/plugins/attempt.h"

namespace floe::eval {

void StrandedConstructors::run() {
  if (machine_.construction.is_eager()) {
    return;
  }
  // A constructor can end a lookup, and so give another its key, without queueing anything.
  do {
    for (const WaiterId id : machine_.steps.take_changed()) {
      if (const Step& step = machine_.steps[id]; step.kind != Step::Kind::kFree) {
        machine_.tick();
        for (const Node* input : inputs_of(step)) {
          run(id, *input, *step.frame, /*is_in_constructor=*/false);
        }
      }
    }
  } while (machine_.controls.queued() == 0 && machine_.steps.has_changed());
}

bool StrandedConstructors::run(WaiterId id, const Node& expression, Frame& frame,
                               bool is_in_constructor) {
  const Node& node = resolve(expression, frame);
  if (node.op < Op::kList) {
    const Value value = peek(machine_, node, frame);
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
      frame.result_of(node) = machine_.construction.construct(node.as<ConstructNode>(), frame);
    } catch (const MissingValue& missing) {
      revisit_when_set(id, missing.pending.as_pending());
      return false;
    }
  }
  return has_value;
}

// The scheduler wakes a step only at its last need, so another step waits for this one need.
void StrandedConstructors::revisit_when_set(WaiterId id, Value& slot) {
  const Step& step = machine_.steps[id];
  if (!awaited_.emplace(&slot, step.age).second) {
    return;
  }
  Draft revisit = machine_.steps.open({.kind = Step::Kind::kRevisit,
                                       .is_tentative = true,
                                       .index = static_cast<uint32_t>(id),
                                       .node = step.node,
                                       .frame = step.frame});
  machine_.steps.read(revisit, slot, step.node->site);
  machine_.steps.start(revisit);
}

}  // namespace floe::eval
