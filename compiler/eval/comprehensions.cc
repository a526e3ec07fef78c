#include "compiler/eval/comprehensions.h"

#include <algorithm>
#include <span>

#include "compiler/eval/expressions.h"
#include "compiler/eval/item_identity.h"
#include "compiler/eval/machine.h"

namespace floe::eval {

using Kind = Step::Kind;
using Tag = Value::Tag;

void prepare_comprehension(Machine& machine, const LoopNode& node, Frame& frame, Draft& user,
                           Receiver* receiver) {
  Receiver* map =
      machine.values.arena().make(Receiver{.node = &node, .frame = &frame, .subject = receiver});
  Draft gather = machine.steps.open_for(
      user, {.kind = Kind::kGather, .node = &node, .frame = &frame, .subject = map});
  map->gather = gather.id;
  Draft iterable = machine.steps.open_for(
      gather, {.kind = Kind::kIterable, .node = &node, .frame = &frame, .subject = map});
  machine.streams.prepare(node.operand(0), frame, iterable, receiver == nullptr ? nullptr : map,
                          Portion::kWhole);
  machine.steps.start(iterable);
  machine.steps.start(gather);
}

void run_iterable(Machine& machine, Step& step) {
  const Node& source = step.node->operand(0);
  Frame& frame = *step.frame;
  Receiver& map = *step.receiver();
  if (map.next() != nullptr) {
    machine.streams.feed(source, frame, map, Portion::kWhole);
    machine.streams.finish(map);
    return;
  }

  const Value iterable = evaluate(machine, source, frame);
  if (!iterable.is(Tag::kList) && !iterable.is(Tag::kUnknown)) {
    if (iterable.is_ready()) {
      machine.streams.report_not_iterable(*step.node, frame, iterable);
    }
    machine.streams.abandon(map);
    return;
  }
  const std::span<const Value> items =
      iterable.is(Tag::kList) ? iterable.as_list() : std::span(&iterable, 1);
  Arena& arena = machine.values.arena();
  map.state =
      arena.make(std::span(static_cast<Value*>(arena.allocate(items.size_bytes())), items.size()));
  RepeatCounter repeats(items);
  for (size_t i = 0; i < items.size(); ++i) {
    machine.tick();
    start_element(machine, map, items[i], origin_of(*step.node, frame) + repeats.before(i),
                  &(*map.elements())[i]);
  }
}

void start_element(Machine& machine, Receiver& map, Value item, Identity origin, Value* result) {
  const Node& node = map.node->operand(1);
  Frame& frame = machine.streams.open_frame(map, item, origin);
  Step step = result == nullptr ? Step{.kind = Kind::kItem, .subject = map.next()}
                                : Step{.kind = Kind::kElement, .subject = result};
  step.node = &node;
  step.frame = &frame;
  step.consumer = map.gather;
  Draft element = machine.steps.open(step);
  machine.streams.prepare(node, frame, element, map.next(), Portion::kItem);
  machine.steps.start(element);
  machine.frames.release(frame);
}

void run_gather(Machine& machine, Step& step) {
  Receiver& map = *step.receiver();
  map.gather = kNobody;
  if (map.next() == nullptr) {
    const bool is_sound =
        map.elements() != nullptr && std::ranges::all_of(*map.elements(), &Value::is_ready);
    step.frame->result_of(*step.node) =
        is_sound ? machine.operators.flat_list(*map.elements()) : Value::failed();
  }
}

}  // namespace floe::eval
