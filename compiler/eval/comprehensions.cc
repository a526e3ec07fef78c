#include "compiler/eval/comprehensions.h"

#include <algorithm>
#include <span>

#include "compiler/eval/checks.h"
#include "compiler/eval/error_state.h"
#include "compiler/eval/expressions.h"
#include "compiler/eval/item_identity.h"
#include "compiler/eval/streams.h"
#include "compiler/runtime/operators.h"
#include "compiler/runtime/receiver.h"
#include "compiler/runtime/work_meter.h"
#include "model/value_arena.h"

namespace floe::eval {

using Kind = Step::Kind;
using Tag = Value::Tag;

void Comprehensions::prepare_comprehension(const LoopNode& node, Frame& frame, Draft& user,
                                           Receiver* receiver) {
  Receiver* map =
      parts_.values.arena().make(Receiver{.node = &node, .frame = &frame, .subject = receiver});
  Draft gather = parts_.steps.open_for(
      user, {.kind = Kind::kGather, .node = &node, .frame = &frame, .subject = map});
  map->gather = gather.id;
  Draft iterable = parts_.steps.open_for(
      gather, {.kind = Kind::kIterable, .node = &node, .frame = &frame, .subject = map});
  parts_.streams.prepare(node.operand(0), frame, iterable, receiver == nullptr ? nullptr : map,
                         Portion::kWhole);
  parts_.steps.start(iterable);
  parts_.steps.start(gather);
}

void Comprehensions::run_iterable(Step& step) {
  const Node& source = step.node->operand(0);
  Frame& frame = *step.frame;
  Receiver& map = *step.receiver();
  if (map.next() != nullptr) {
    parts_.streams.feed(source, frame, map, Portion::kWhole);
    parts_.streams.finish(map);
    return;
  }

  const Value iterable = parts_.expressions.evaluate(source, frame);
  if (!iterable.is(Tag::kList) && !iterable.is(Tag::kUnknown)) {
    if (iterable.is_ready()) {
      report_not_iterable(parts_.errors, *step.node, frame, iterable);
    }
    parts_.streams.abandon(map);
    return;
  }
  const std::span<const Value> items =
      iterable.is(Tag::kList) ? iterable.as_list() : std::span(&iterable, 1);
  Arena& arena = parts_.values.arena();
  map.state =
      arena.make(std::span(static_cast<Value*>(arena.allocate(items.size_bytes())), items.size()));
  RepeatCounter repeats(items);
  for (size_t i = 0; i < items.size(); ++i) {
    parts_.meter.tick();
    start_element(map, items[i], origin_of(*step.node, frame) + repeats.before(i),
                  &(*map.elements())[i]);
  }
}

void Comprehensions::start_element(Receiver& map, Value item, Identity origin, Value* result) {
  const Node& node = map.node->operand(1);
  Frame& frame = parts_.streams.open_frame(map, item, origin);
  Step step = result == nullptr ? Step{.kind = Kind::kItem, .subject = map.next()}
                                : Step{.kind = Kind::kElement, .subject = result};
  step.node = &node;
  step.frame = &frame;
  step.consumer = map.gather;
  Draft element = parts_.steps.open(step);
  parts_.streams.prepare(node, frame, element, map.next(), Portion::kItem);
  parts_.steps.start(element);
  parts_.frames.release(frame);
}

void Comprehensions::run_gather(Step& step) {
  Receiver& map = *step.receiver();
  map.gather = kNobody;
  if (map.next() == nullptr) {
    const bool is_sound =
        map.elements() != nullptr && std::ranges::all_of(*map.elements(), &Value::is_ready);
    step.frame->result_of(*step.node) =
        is_sound ? parts_.operators.flat_list(*map.elements()) : Value::failed();
  }
}

}  // namespace floe::eval
