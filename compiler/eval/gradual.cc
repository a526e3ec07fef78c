#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "compiler/eval/evaluator.h"
#include "model/operations/equality.h"

namespace floe {
namespace {

using Tag = Value::Tag;

Identity origin_of(const Node& source, const Frame& frame) {
  return derive_identity(frame.identity, static_cast<uint32_t>(source.site));
}

// A large item is known by its size alone, so that each turn of a loop costs the same.
uint64_t item_hash(Value item) {
  constexpr uint64_t kHeaviestHashed = 1024;
  return item.weight() > kHeaviestHashed ? item.weight() : stable_hash(item);
}

// An item's position may differ between attempts, so it is known by its value, and by how many
// equal ones came before it.
Identity identity_of(Value item, Identity origin, uint32_t repeat) {
  return derive_identity(origin + repeat, item_hash(item));
}

class RepeatCounter {
 public:
  explicit RepeatCounter(std::span<const Value> items)
      : items_(items),
        are_distinct_(std::ranges::adjacent_find(items, may_repeat) == items.end()) {}

  // Call it for each position in turn.
  uint32_t before(size_t position) {
    if (are_distinct_) {
      return 0;
    }
    const uint64_t hash = item_hash(items_[position]);
    if (items_.size() > kLongestScanned) {
      return counts_[hash]++;
    }
    hashes_[position] = hash;
    return std::ranges::count(std::span(hashes_).first(position), hash);
  }

 private:
  static constexpr size_t kLongestScanned = 8;

  // Long lists are mostly sequences, or instances in the order of their creation.
  static bool may_repeat(Value first, Value second) {
    if (first.is(Tag::kInstance) && second.is(Tag::kInstance)) {
      return first.as_instance().id >= second.as_instance().id;
    }
    return !first.is(Tag::kInteger) || !second.is(Tag::kInteger) ||
           first.as_integer() >= second.as_integer();
  }

  std::span<const Value> items_;
  bool are_distinct_;
  std::array<uint64_t, kLongestScanned> hashes_{};
  absl::flat_hash_map<uint64_t, uint32_t> counts_;
};

}  // namespace

// Gives the sink each item of the source as soon as that item is known.
void Evaluator::feed(const Node& source, Frame& frame, Sink& sink, Portion portion) {
  switch (source.op) {
    case Op::kList:
      for (const Node* item : source.operands) {
        feed(*item, frame, sink, Portion::kItem);
      }
      break;
    case Op::kComprehension: {
      Sink map{.kind = Sink::Kind::kMap, .node = &source, .frame = &frame, .next = &sink};
      feed(source.operand(0), frame, map, Portion::kWhole);
      break;
    }
    case Op::kSelfOr:
      feed(self_or_other(source, frame), frame, sink, portion);
      break;
    case Op::kItemOr:
      if (frame.slot(0).is(Tag::kUnknown)) {
        feed_value(source, frame, frame.slot(0), sink, portion);
      } else {
        feed(source.operand(0), frame, sink, portion);
      }
      break;
    case Op::kAttribute:
    case Op::kConditional:
      feed_from(source, frame, eval(source.operand(0), frame), sink, portion);
      break;
    default:
      feed_value(source, frame, eval(source, frame), sink, portion);
  }
}

// Goes on with an attribute or a conditional, given its first operand.
void Evaluator::feed_from(const Node& source, Frame& frame, Value operand, Sink& sink,
                          Portion portion) {
  if (operand.is(Tag::kPending)) {
    feed_later(Task::Kind::kFeedSource, source, frame, operand, sink, portion);
    return;
  }
  if (operand.is(Tag::kFailed)) {
    feed_value(source, frame, abandon(source, frame), sink, portion);
    return;
  }
  if (source.op == Op::kConditional) {
    if (const Node* branch = choose(source, frame, operand)) {
      feed(*branch, frame, sink, portion);
    } else {
      feed_value(source, frame, operand, sink, portion);
    }
    return;
  }

  const auto& attribute = source.as<AttributeNode>();
  const Field* field =
      operand.is(Tag::kInstance) ? attribute.find_in(*operand.as_instance().entity) : nullptr;
  if (field == nullptr || field->attribute->shape != Attribute::Shape::kMany) {
    feed_value(source, frame, read_attribute(attribute, frame, operand), sink, portion);
    return;
  }
  Members& members = store_.members(operand.as_instance(), *field);
  const Value position = Value::integer(feed_members(source, frame, members, 0, sink));
  const auto [task, waiter] =
      add_task(Task::Kind::kFollow, source, frame, {{Value::of(&members), position}});
  task.sink = &keep(sink);
  follow(task, waiter);
}

void Evaluator::feed_value(const Node& source, Frame& frame, Value value, Sink& sink,
                           Portion portion) {
  if (value.is(Tag::kPending)) {
    feed_later(Task::Kind::kFeedValue, source, frame, value, sink, portion);
  } else if (value.is(Tag::kFailed)) {
    abandon(sink);
  } else if (sink.kind == Sink::Kind::kRelation) {
    if (portion == Portion::kWhole && value.is(Tag::kNull)) {
      store(*sink.instance, *sink.field, value, source.site);
    } else {
      values_.charge(value.is(Tag::kList) ? value.as_list().size() : 0);
      deliver(sink, value, 0, 0);
    }
  } else if (value.is(Tag::kList)) {
    const std::span<const Value> items = value.as_list();
    RepeatCounter repeats(items);
    for (size_t i = 0; i < items.size(); ++i) {
      deliver(sink, items[i], origin_of(source, frame), repeats.before(i));
    }
  } else if (portion == Portion::kItem || value.is(Tag::kUnknown)) {
    deliver(sink, value, origin_of(source, frame), 0);
  } else {
    report_not_iterable(*sink.node, *sink.frame, value);
    abandon(sink);
  }
}

void Evaluator::feed_later(Task::Kind kind, const Node& source, Frame& frame, Value missing,
                           Sink& sink, Portion portion) {
  Task& task = suspend(kind, source, frame, {&missing, 1});
  task.sink = &keep(sink);
  task.portion = portion;
  hold(*task.sink);
}

// The sink may add to the very relation that feeds it. Returns the position reached.
uint32_t Evaluator::feed_members(const Node& source, Frame& frame, const Members& members,
                                 uint32_t from, Sink& sink) {
  const Identity origin = origin_of(source, frame);
  for (; from < members.size; ++from) {
    deliver(sink, members.items[from], origin, 0);
  }
  return from;
}

// It listens even after a freeze: what a late member sets off teaches the next attempt more.
void Evaluator::follow(Task& task, WaiterId waiter) {
  const Members& members = task.inputs()[0].as_members();
  Value& position = task.inputs()[1];
  position = Value::integer(
      feed_members(*task.node, *task.frame, members, position.as_integer(), *task.sink));
  scheduler_.wait_for_member(waiter, members.variable, Demand::kNo, task.node->site);
  task.is_waiting = !scheduler_.is_complete(members.variable);
  if (task.holds_sink == task.is_waiting) {
    return;
  }
  task.holds_sink = task.is_waiting;
  if (task.holds_sink) {
    hold(*task.sink);
  } else {
    release(*task.sink);
  }
}

void Evaluator::deliver(Sink& sink, Value item, Identity origin, uint32_t repeat) {
  step();
  if (sink.kind == Sink::Kind::kRelation) {
    if (const auto rejection = store_.link(*sink.instance, *sink.field, item, sink.node->site)) {
      report_rejection(*rejection, *sink.field, sink.node->site);
      abandon(sink);
    }
    return;
  }
  if (sink.kind == Sink::Kind::kLoop && item.is(Tag::kUnknown)) {
    return;
  }
  const auto& loop = sink.node->as<LoopNode>();
  Frame& frame = open_loop_frame(loop, *sink.frame, item, identity_of(item, origin, repeat));
  if (sink.kind == Sink::Kind::kLoop) {
    run_block(loop.operand(1), frame);
  } else {
    feed(loop.operand(1), frame, *sink.next, Portion::kItem);
  }
  frames_.close(frame);
}

Frame& Evaluator::open_loop_frame(const LoopNode& loop, Frame& around, Value item,
                                  Identity identity) {
  Frame& frame =
      frames_.open({&around, around.self, around.body, identity, loop.frame_size, false});
  frame.slot(0) = item;
  return frame;
}

// A comprehension whose value is needed whole.
Value Evaluator::comprehend(const LoopNode& node, Frame& frame, Value iterable) {
  if (!iterable.is(Tag::kList) && !iterable.is(Tag::kUnknown)) {
    report_not_iterable(node, frame, iterable);
    return Value::failed();
  }
  const std::span<const Value> items =
      iterable.is(Tag::kList) ? iterable.as_list() : std::span(&iterable, 1);
  RepeatCounter repeats(items);
  Values elements;
  elements.reserve(items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    step();
    const Identity identity = identity_of(items[i], origin_of(node, frame), repeats.before(i));
    Frame& inner = open_loop_frame(node, frame, items[i], identity);
    elements.push_back(eval(node.operand(1), inner));
    frames_.close(inner);
  }
  if (std::ranges::all_of(elements, &Value::is_ready)) {
    return operators_.flat_list(elements);
  }
  return Value::pending(&suspend(Task::Kind::kCollect, node, frame, elements).result);
}

void Evaluator::report_not_iterable(const Node& loop, Frame& frame, Value value) {
  fail(loop, frame,
       error_at(loop.operand(0), Fault::kType,
                fmt::format("`for` needs a list, found {}", describe_with_type(value))));
}

void Evaluator::abandon(Sink& sink) {
  for (Sink* stage = &sink; stage != nullptr; stage = stage->next) {
    if (stage->kind == Sink::Kind::kRelation) {
      abandon_write(*stage->instance, *stage->field);
    } else {
      abandon(*stage->node, *stage->frame);
    }
  }
}

}  // namespace floe
